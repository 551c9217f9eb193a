package berth.cli.rest;

import static org.assertj.core.api.Assertions.assertThat;

import berth.api.ApiServer;
import berth.api.auth.Role;
import berth.api.auth.TokensFile;
import berth.api.server.ApiSettings;
import berth.api.service.Services;
import berth.cli.e2e.Stacks;
import berth.io.SecretKeys;
import berth.temporal.TemporalConnection;
import berth.temporal.TemporalSettings;
import berth.testkit.driver.StrictDriver;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import com.fasterxml.jackson.databind.JsonNode;
import io.grpc.Status.Code;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What the HTTP layer promises, with a real Temporal, workers and a driver behind it. */
@TestMethodOrder(MethodOrderer.MethodName.class) // So the first scrape, which is cached, comes after the failed attach.
class RestIT {
    /** Each is a round trip to Temporal, so the full thousand is left to {@code -Drest.waiters=1000}. */
    private static final int WAITERS = Integer.getInteger("rest.waiters", 100);

    private static final int WAITERS_AT_ONCE = 20;

    private static Stack stack;
    private static StrictDriver disk;
    private static RawRestClient api;

    @BeforeAll
    static void start() {
        stack = Stacks.start();
        disk = stack.driver("disk", DriverFeature.usual());
        TestCluster cluster = stack.cluster("prod");
        cluster.startWorker(List.of(disk));
        cluster.startNode("n1", List.of(disk));
        api = cluster.awaitReady().api();
    }

    @AfterAll
    static void stop() {
        stack.close();
    }

    @Test
    void manyWaitersNeitherFailNorHoldUpAnAttach() {
        Fault held = disk.on(Rpc.CREATE).of("slow").hold();
        String slow = "{'plugin': 'disk', 'name': 'slow'}";
        List<CompletableFuture<RawResponse>> waiters = new ArrayList<>();
        while (waiters.size() < WAITERS) {
            for (int i = 0; i < WAITERS_AT_ONCE; i++) {
                waiters.add(api.begin("PUT", "/volumes/slow?wait=10m", slow));
            }
            // It queues behind them, so the crowd grows no faster than Temporal takes it in.
            api.put("/volumes/slow?wait=0s", slow).expect(202);
        }
        String allOpen = "berth_http_open_requests{kind=\"change\"} " + waiters.size() + ".0";
        Await.that("all to be waiting")
                .until(() -> metrics().contains(allOpen) || waiters.stream().anyMatch(CompletableFuture::isDone));

        create("quick");
        api.put("/volumes/quick/attachments/a", "{'node': 'n1'}").expect(200);
        assertThat(waiters)
                .filteredOn(CompletableFuture::isDone)
                .map(CompletableFuture::join)
                .isEmpty();
        held.lift();
        waiters.forEach(waiter -> waiter.join().expect(200));
    }

    @Test
    void aFailedAttachShowsInItsProblemInTheListAndInTheMetrics() {
        create("broken");
        disk.on(Rpc.NODE_STAGE).of("broken").fail(Code.INVALID_ARGUMENT);

        RawResponse refusal =
                api.put("/volumes/broken/attachments/a", "{'node': 'n1'}").expectProblem(422, "attach-failed");
        assertThat(refusal.text("attachment/lastError/code")).isEqualTo("INVALID_ARGUMENT");
        assertThat(refusal.text("attachment/traceUrl")).contains("broken");
        api.await(
                "/attachments?state=failed",
                "the failure to be listed",
                list -> list.each("volume").equals(List.of("broken")));
        awaitMetrics(
                "berth_temporal_up 1.0",
                "berth_attachments{cluster=\"prod\",state=\"failed\"} 1.0",
                "berth_nodes{cluster=\"prod\",state=\"ready\"} 1.0",
                "berth_plugin_controller_healthy{cluster=\"prod\",plugin=\"disk\"} 1.0",
                "route=\"/v1/clusters/{cluster}/volumes/{volume}/attachments/{attachment}\",status=\"422\"} 1");
    }

    @Test
    void pagesOfAListAddUpToIt() {
        List.of("p1", "p2", "p3").forEach(RestIT::create);
        Await.that("the pages to hold each volume once").untilAsserted(() -> {
            List<String> paged = new ArrayList<>();
            String next = "";
            do {
                RawResponse page = api.get("/volumes?limit=2&after=" + next).expect(200);
                assertThat(page.list("items")).hasSizeLessThan(3);
                paged.addAll(page.each("id"));
                next = page.text("next");
            } while (!next.isEmpty());
            assertThat(paged)
                    .contains("p1", "p2", "p3")
                    .containsExactlyInAnyOrderElementsOf(api.get("/volumes").each("id"));
        });
        api.get("/volumes?after=nonsense").expectProblem(400, "malformed");
    }

    @Test
    void aTokenSeesOnlyItsClustersAndItsNameIsInTheHistory() throws Exception {
        Path tokens = stack.folder().resolve("tokens");
        String alice = TokensFile.add(tokens, "alice", Role.USER, List.of("prod"));
        String bob = TokensFile.add(tokens, "bob", Role.ADMIN, List.of("test"));
        create("audited");
        ApiSettings settings = new ApiSettings(new InetSocketAddress("127.0.0.1", 0), tokens, null, null);
        try (TemporalConnection temporal = TemporalConnection.open(
                        new TemporalSettings(stack.temporal().address(), "default", null, null));
                Services services = Services.start(temporal, SecretKeys.none(), URI.create("http://127.0.0.1:8233"));
                ApiServer secured =
                        ApiServer.start(settings, services, new PrometheusMeterRegistry(PrometheusConfig.DEFAULT))) {
            new RawRestClient(secured.uri().toString())
                    .await("/healthz", "the second API", answer -> answer.status() == 200);
            URI clusters = secured.uri().resolve("/v1/clusters");
            assertThat(ask("GET", clusters, "", alice).get("items").findValuesAsText("name"))
                    .containsExactly("prod");
            assertThat(ask("GET", clusters, "", bob).get("items")).isEmpty();
            ask("PUT", URI.create(clusters + "/prod/volumes/audited/attachments/a"), "{\"node\": \"n1\"}", alice);
        }
        assertThat(api.get("/volumes/audited/timeline").each("by")).containsSubsequence("local", "alice");
    }

    @Test
    void jerseyFindsNothingToWarnOfAtStartUp() {
        assertThat(stack.logs().resolve("api.log")).content().doesNotContain("WARNING:");
    }

    private static void create(String id) {
        api.put("/volumes/" + id, "{'plugin': 'disk', 'name': '" + id + "'}").expect(200);
    }

    private static void awaitMetrics(String... series) {
        Await.that("the metrics").untilAsserted(() -> assertThat(metrics()).contains(series));
    }

    private static String metrics() {
        return stack.api().get("/metrics").expect(200).body().asText();
    }

    private static JsonNode ask(String verb, URI uri, String body, String token) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(uri)
                .method(verb, BodyPublishers.ofString(body))
                .header("Authorization", "Bearer " + token)
                .build();
        var answer = HttpClient.newHttpClient().send(request, BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return RawRestClient.parse(answer.body());
    }
}
