package berth.cli;

import io.grpc.InsecureServerCredentials;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.temporal.api.operatorservice.v1.OperatorServiceGrpc;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Starts the API and a worker against a Temporal that answers every call with an empty message. */
final class ServerRehearsal {
    // What runs only once there are workflows and a plugin.
    private static final Pattern SERVER_CLASSES = Pattern.compile(
            "berth/(model|io|temporal|workflows|activities|worker|api|cli)/.*"
                    + "|berth/csi/.*"
                    + "|io/temporal/(internal/(sync|statemachines|replay|activity|client|common|worker)|workflow|activity|failure)/.*"
                    + "|io/temporal/api/(enums|workflow|history|command|common|failure|update|protocol|sdk|taskqueue|worker)/.*");
    // A node's archive has no more than it uses, since nearly all of an archive becomes resident.
    private static final Pattern NODE_CLASSES = Pattern.compile(
            "berth/(model/(csi|id|secret|spec)|activities/(call|host|node|secret)|workflows/(ledger|step))/.*"
                    + "|berth/csi/v1/Node(Stage|Unstage|Publish|Unpublish).*|io/temporal/internal/activity/.*");

    private static final int POLLS = 600;
    private static final CountDownLatch POLLED = new CountDownLatch(1);

    private ServerRehearsal() {}

    static void run() throws IOException, InterruptedException {
        String standIn = startStandIn();
        String listen = "127.0.0.1:" + freePort();
        Path folder = Files.createTempDirectory("berth-rehearsal-");

        inBackground("worker", "cluster", standIn, "--controller=none=" + folder.resolve("none"));
        inBackground("api", standIn, "--listen=" + listen);
        for (int poll = 0; poll < POLLS && !request("GET", listen, "/healthz"); poll++) {
            Thread.sleep(100);
        }
        request("GET", listen, "/v1/clusters/default/volumes");
        request("PUT", listen, "/v1/clusters/default/volumes/db?wait=0s");
        Rehearsal.load(SERVER_CLASSES);
        Files.delete(folder);
        // A real stop would wait for the polls that the stand-in never answers.
        Runtime.getRuntime().halt(0);
    }

    static void runNode() throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("berth-rehearsal-");
        inBackground(
                "worker",
                "node",
                startStandIn(),
                "--node=n1",
                "--data-dir=" + folder,
                "--plugin=none=" + folder.resolve("none"));
        POLLED.await(1, TimeUnit.MINUTES);
        Rehearsal.load(NODE_CLASSES);
        // Nothing is mounted there, since no call has come.
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        }
        Runtime.getRuntime().halt(0);
    }

    /** Returns the flag that leads to it. */
    private static String startStandIn() throws IOException {
        Server temporal = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), InsecureServerCredentials.create())
                .addService(emptyAnswers(WorkflowServiceGrpc.getServiceDescriptor()))
                .addService(emptyAnswers(OperatorServiceGrpc.getServiceDescriptor()))
                .build()
                .start();
        return "--temporal=127.0.0.1:" + temporal.getPort();
    }

    private static ServerServiceDefinition emptyAnswers(ServiceDescriptor service) {
        ServerServiceDefinition.Builder definition = ServerServiceDefinition.builder(service);
        service.getMethods().forEach(method -> answerEmpty(definition, method));
        return definition.build();
    }

    private static <Q, A> void answerEmpty(ServerServiceDefinition.Builder definition, MethodDescriptor<Q, A> method) {
        definition.addMethod(method, ServerCalls.<Q, A>asyncUnaryCall((request, answer) -> {
            if (method.getFullMethodName().contains("/Poll")) {
                POLLED.countDown();
            } else {
                answer.onNext(method.parseResponse(InputStream.nullInputStream()));
                answer.onCompleted();
            }
        }));
    }

    private static void inBackground(String... args) {
        new Thread(() -> Rehearsal.execute(args)).start();
    }

    private static boolean request(String method, String address, String path) {
        try {
            HttpURLConnection connection = (HttpURLConnection)
                    URI.create("http://" + address + path).toURL().openConnection();
            connection.setRequestMethod(method);
            connection.setReadTimeout(15_000);
            if (method.equals("PUT")) {
                connection.setDoOutput(true);
                connection.setRequestProperty("Content-Type", "application/json");
                connection.getOutputStream().write("{\"plugin\": \"none\"}".getBytes(StandardCharsets.UTF_8));
            }
            return connection.getResponseCode() > 0;
        } catch (IOException notListening) {
            return false;
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
