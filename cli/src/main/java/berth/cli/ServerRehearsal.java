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
import java.util.regex.Pattern;

/** Starts the API and a worker against a Temporal that answers every call with an empty message. */
final class ServerRehearsal {
    // What runs only once there are workflows and a plugin.
    private static final Pattern SERVER_CLASSES = Pattern.compile(
            "berth/(model|io|temporal|workflows|activities|worker|api|cli)/.*"
                    + "|berth/csi/.*"
                    + "|io/temporal/(internal/(sync|statemachines|replay|activity|client|common|worker)|workflow|activity|failure)/.*"
                    + "|io/temporal/api/(enums|workflow|history|command|common|failure|update|protocol|sdk|taskqueue|worker)/.*");
    private static final int POLLS = 600;

    private ServerRehearsal() {}

    static void run() throws IOException, InterruptedException {
        Server temporal = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), InsecureServerCredentials.create())
                .addService(emptyAnswers(WorkflowServiceGrpc.getServiceDescriptor()))
                .addService(emptyAnswers(OperatorServiceGrpc.getServiceDescriptor()))
                .build()
                .start();
        String standIn = "--temporal=127.0.0.1:" + temporal.getPort();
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

    private static ServerServiceDefinition emptyAnswers(ServiceDescriptor service) {
        ServerServiceDefinition.Builder definition = ServerServiceDefinition.builder(service);
        service.getMethods().forEach(method -> answerEmpty(definition, method));
        return definition.build();
    }

    private static <Q, A> void answerEmpty(ServerServiceDefinition.Builder definition, MethodDescriptor<Q, A> method) {
        definition.addMethod(method, ServerCalls.<Q, A>asyncUnaryCall((request, answer) -> {
            if (!method.getFullMethodName().contains("/Poll")) {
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
