package berth.cli.rest;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.e2e.Stacks;
import berth.cli.rest.Fuzzer.Attempt;
import berth.csi.v1.NodePublishVolumeRequest;
import berth.csi.v1.NodeStageVolumeRequest;
import berth.testkit.driver.StrictDriver;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.ReceivedCall;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestNode;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random requests to real processes. Run more with {@code -Dfuzz.requests=20000 -Dfuzz.seed=7}. */
class FuzzIT {
    private static final long SEED = Long.getLong("fuzz.seed", 1);
    private static final int REQUESTS = Integer.getInteger("fuzz.requests", 600);
    private static final int SENDERS = 4;
    private static final Duration A_HANG = Duration.ofSeconds(60);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Map<Integer, Integer> statuses = new ConcurrentSkipListMap<>();
    private final List<String> faults = new CopyOnWriteArrayList<>();

    @Test
    void noRequestFailsHangsLeaksOrLeavesTheDataFolder() throws Exception {
        try (Stack stack = Stacks.start()) {
            StrictDriver disk = stack.driver("disk", DriverFeature.usual());
            TestCluster cluster = stack.cluster("default");
            cluster.startWorker(List.of(disk));
            TestNode node = cluster.startNode("n1", List.of(disk));
            cluster.awaitReady();
            prepareVolumes(cluster.api());
            int callsBefore = disk.calls().size();

            ApiDescription api = new ApiDescription(
                    stack.api().get("/openapi.json").expect(200).body());
            Fuzzer fuzzer = new Fuzzer(SEED, api, cluster.name(), disk.name(), node.name());
            List<Attempt> attempts =
                    Stream.generate(fuzzer::next).limit(REQUESTS).toList();
            // A forced fence is the caller's word that the host is off, so berth then detaches what is mounted.
            disk.admin()
                    .fenced(
                            node.name(),
                            attempts.stream().anyMatch(each -> each.target().matches(".*/fence\\?.*force=.*")));
            sendAll(attempts, stack.api().base(), api);

            List<Path> paths = disk.calls().stream().flatMap(FuzzIT::pathsOf).toList();
            System.out.printf("Seed %d: statuses %s, %d paths given to the driver%n", SEED, statuses, paths.size());
            assertThat(faults).as("faults with seed %d", SEED).isEmpty();
            assertThat(statuses).containsKeys(200, 400, 404, 409, 422);
            assertThat(paths)
                    .isNotEmpty()
                    .allSatisfy(path -> assertThat(path.normalize()).startsWithRaw(node.dataDir()));
            assertThat(disk.calls().stream().skip(callsBefore).flatMap(FuzzIT::pathsOf))
                    .as("paths of fuzzed attachments")
                    .isNotEmpty();
            assertThat(stack.breaches()).isEmpty();
            assertCleanLogs(stack.logs());
        }
    }

    /** Few random volumes can be attached, so some of the names start as volumes that take any number of users. */
    private static void prepareVolumes(RawRestClient api) {
        String shared = "{'plugin': 'disk', 'capabilities': [{'accessMode': 'multi-node-multi-writer'}]}";
        for (String name : List.of("db[0]", "a..b", FuzzValues.LONGEST_NAME)) {
            String encoded = name.replace("[", "%5B").replace("]", "%5D");
            api.put("/volumes/" + encoded, shared).expect(200);
            api.put("/volumes/" + encoded + "/attachments/" + encoded, "{'node': 'n1', 'owner': '" + name + "'}")
                    .expect(200);
        }
    }

    /** A few at a time, so that they also race. The seed fixes the requests, and their order only roughly. */
    private void sendAll(List<Attempt> attempts, String base, ApiDescription api) throws Exception {
        ExecutorService senders = Executors.newFixedThreadPool(SENDERS);
        try {
            for (Future<?> sent : attempts.stream()
                    .map(each -> senders.submit(() -> send(each, base, api)))
                    .toList()) {
                sent.get();
            }
        } finally {
            senders.shutdownNow();
        }
    }

    private void send(Attempt attempt, String base, ApiDescription api) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(base + attempt.target()))
                .method(attempt.operation().verb(), BodyPublishers.ofByteArray(attempt.body()))
                .timeout(A_HANG)
                .build();
        try {
            HttpResponse<String> answer = http.send(request, BodyHandlers.ofString());
            statuses.merge(answer.statusCode(), 1, Integer::sum);
            check(attempt, answer, api);
        } catch (IOException | InterruptedException | AssertionError e) {
            faults.add("\n" + attempt + "\n  " + e);
        }
    }

    private static void check(Attempt attempt, HttpResponse<String> answer, ApiDescription api) {
        // Every process is up, so not even a 503 is right.
        assertThat(answer.statusCode()).as(answer.body()).isLessThan(500);
        assertThat(answer.body()).doesNotContain(FuzzValues.SECRET);
        String type = answer.headers().firstValue("Content-Type").orElse("");
        JsonNode responses = attempt.operation().description().get("responses");
        JsonNode described = responses.get(answer.statusCode() < 400 ? String.valueOf(answer.statusCode()) : "default");
        assertThat(described)
                .as("the description of status %d", answer.statusCode())
                .isNotNull();
        if (answer.statusCode() >= 400 || type.contains("json")) {
            api.assertFits(
                    RawRestClient.parse(answer.body()),
                    described.get("content").path(type).path("schema"),
                    "answer");
        }
    }

    private static Stream<Path> pathsOf(ReceivedCall call) {
        return switch (call.rpc()) {
            case NODE_STAGE ->
                Stream.of(Path.of(call.request(NodeStageVolumeRequest.class).getStagingTargetPath()));
            case NODE_PUBLISH ->
                Stream.of(Path.of(call.request(NodePublishVolumeRequest.class).getTargetPath()));
            default -> Stream.empty();
        };
    }

    /** A stack trace is a request that broke something, such as a workflow task, after its answer was sent. */
    private static void assertCleanLogs(Path folder) throws IOException {
        try (Stream<Path> logs = Files.list(folder)) {
            for (Path log : logs.toList()) {
                assertThat(Files.readAllLines(log))
                        .as(log.getFileName().toString())
                        .noneMatch(line -> line.contains(FuzzValues.SECRET) || line.startsWith("\tat berth."));
            }
        }
    }
}
