package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.install.ProgramResult;
import berth.testkit.os.Folders;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestVolume;
import io.grpc.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Schedules, reverts and a cluster's status. Each has a cluster of its own. */
abstract class UpkeepScenarios extends Scenarios {
    private static final String UI = "https://ops.example/temporal";

    @Test
    void aScheduleFollowsItsTimeZoneOutlivesAFailingVolumeAndCatchesUpOnce() {
        try (Stack stack = Stacks.start(List.of(), false, "--temporal-ui=" + UI + "/")) {
            keepingEvidence(stack, () -> {
                OwnCluster own = OwnCluster.start(stack, "timed");
                RawRestClient api = own.api();
                RawResponse nightly = api.put(
                                "/schedules/nightly",
                                "{'selector':{'no':'such'},'cron':'30 2 * * *','timeZone':'Asia/Kathmandu','keep':1}")
                        .expect(200);
                assertThat(nightly.text("nextRunAt")).contains("T20:45:00");
                assertThat(nightly.text("traceUrl")).startsWith(UI + "/namespaces/default/workflows/");
                api.put("/schedules/nightly", "{'selector':{'no':'such'},'cron':'61 2 * * *','keep':1}")
                        .expectProblem(400, "malformed");
                assertThat(api.get("/schedules/nightly").text("cron")).isEqualTo("30 2 * * *");

                TestVolume good = own.volume().apply("'labels':{'tier':'db'}");
                TestVolume bad = own.volume().apply("'labels':{'tier':'db'}");
                own.disk()
                        .when(call -> call.rpc() == Rpc.CREATE_SNAPSHOT
                                && call.subject().contains("-" + bad.id() + "-"))
                        .fail(Status.Code.INTERNAL);
                api.put("/schedules/often", "{'selector':{'tier':'db'},'every':'5s','keep':100}")
                        .expect(200);
                api.await(
                        "/schedules/often",
                        "the failure",
                        schedule -> schedule.text("lastError").contains("Volume " + bad.id()));
                api.await(
                        "/snapshots?volume=" + good.id(),
                        "two snapshots",
                        list -> list.list("items").size() >= 2);

                stack.temporal().process().kill();
                Instant killed = Instant.now();
                Await.letPass(Duration.ofSeconds(26));
                stack.temporal().start();
                Instant back = killed.plusSeconds(20);
                List<Instant> since = takenAfter(
                        back,
                        api.await(
                                "/snapshots?schedule=often&volume=" + good.id(),
                                "two more",
                                list -> takenAfter(back, list).size() >= 2));
                assertThat(since.stream().filter(since.get(0).plusSeconds(4)::isAfter))
                        .as("the late run, and at most the next")
                        .hasSizeLessThan(3);
                assertThat(api.await(
                                        "/status",
                                        "lateness",
                                        status -> kinds(status).contains("schedule-late"))
                                .toString())
                        .contains("berth schedule status often --cluster timed");
                assertThat(api.get("/snapshots?volume=" + bad.id()).list("items"))
                        .hasSize(1);

                Path backup = stack.folder().resolve("backup.jsonl");
                assertThat(berth(stack, own, "backup", backup.toString()).succeeded())
                        .contains("Schedules: 2.");
                api.delete("/schedules/nightly").expect(200);
                berth(stack, own, "restore", backup.toString()).succeeded();
                assertThat(api.await(
                                        "/schedules/nightly",
                                        "its next run",
                                        schedule -> !schedule.text("nextRunAt").isEmpty())
                                .text("timeZone"))
                        .isEqualTo("Asia/Kathmandu");
            });
        }
    }

    @Test
    void aRevertSurvivesAKilledWorkerAndATerminatedWorkflowAndARefusedOneChangesNothing() {
        OwnCluster own = OwnCluster.start(stack(), unique("reverts"));
        RawRestClient api = own.api();
        TestVolume db = own.volume();
        String body = "{'plugin':'disk','capacity':{'min':'1GiB'},'labels':{'tier':'db'},'protected':true}";
        String disk = api.put(db.route(), body).expect(200).text("externalId");
        Path row = db.attach("app", "n1").resolve("row");
        Folders.write(row, "good");
        api.put("/snapshots/before", "{'volume':'" + db.id() + "'}").expect(200);
        Folders.write(row, "bad");
        db.detach("app");
        Function<String, RawResponse> revert =
                wait -> api.send("POST", db.route() + "/revert" + wait, "{'snapshot':'before'}");

        own.disk().on(Rpc.CREATE).times(1).fail(Status.Code.INVALID_ARGUMENT);
        revert.apply(TestVolume.UNTIL_DONE).expect(422);
        assertThat(api.get(db.route()).text("externalId")).isEqualTo(disk);

        Fault slow = own.disk().on(Rpc.CREATE).hold();
        String replaced = revert.apply(TestVolume.NO_WAIT).expect(202).text("replaced");
        slow.awaitHits(1);
        db.putAttachment("app", "n1", TestVolume.NO_WAIT).expect(409);
        api.delete("/snapshots/before").expect(409);
        own.worker().kill();
        stack().temporal().terminate("volume/" + own.cluster().name() + "/" + db.id());
        slow.lift();
        own.worker().start();
        api.post(db.route() + "/recover").expect(200);

        assertThat(revert.apply(TestVolume.UNTIL_DONE).expect(200).text("replaced"))
                .isEqualTo(replaced);
        assertThat(berth(stack(), own, "volume", "revert", db.id(), "--snapshot=before")
                        .succeeded())
                .contains(replaced);
        RawResponse kept = api.get("/volumes/" + replaced).expect(200);
        assertThat(List.of(
                        kept.text("externalId"),
                        kept.text("protected"),
                        kept.at("labels").toString()))
                .containsExactly(disk, "true", "{}");
        api.put(db.route(), body).expect(200);
        assertThat(db.attach("app", "n1").resolve("row")).hasContent("good");
        assertThat(new TestVolume(api, own.disk(), replaced).attach("app", "n1").resolve("row"))
                .hasContent("bad");
        own.worker().kill();
        own.node().worker().kill();
    }

    @Test
    void statusFindsEachKindOfTroubleAndExplainNeedsNoWorker() {
        OwnCluster own = OwnCluster.start(stack(), unique("status"));
        RawRestClient api = own.api();
        TestVolume gone = own.volume().apply();
        gone.attach("app", "n1");
        RawResponse overview = api.get(gone.route() + "/overview").expect(200);
        assertThat(overview.list("nodes/0/stages"))
                .extracting(stage -> stage.path("state").asText())
                .containsExactly("yes", "yes", "yes", "yes");
        gone.detach("app");
        gone.destroy();
        api.await(
                "/status",
                "a well cluster with an empty node",
                status -> status.text("state").equals("well")
                        && status.list("nodes/0/volumes").isEmpty());
        assertThat(berth(stack(), own, "status").succeeded()).contains(" is well.");

        TestVolume undying = own.volume().apply();
        TestVolume ended = own.volume().apply("'labels':{'team':'a b'}");
        TestVolume busy = own.volume().apply();
        List.of(Rpc.DELETE, Rpc.CREATE_SNAPSHOT, Rpc.NODE_UNSTAGE)
                .forEach(rpc -> own.disk().on(rpc).fail(Status.Code.INTERNAL));
        api.delete(undying.route() + TestVolume.NO_WAIT + "&destroy=true").expect(202);
        api.put("/snapshots/never" + TestVolume.NO_WAIT, "{'volume':'" + busy.id() + "'}")
                .expect(202);
        busy.attach("app", "n1");
        busy.beginDetach("app");
        assertThat(busy.beginAttach("next", "n1", "'queue':true").text("waitingForUrl"))
                .contains(busy.id());
        stack().temporal().terminate("volume/" + own.cluster().name() + "/" + ended.id());

        api.await(
                "/status",
                "four problems",
                status -> kinds(status)
                        .equals(Set.of("volume-stuck", "snapshot-stuck", "attachment-stuck", "volume-terminated")));
        api.await(
                busy.route("app"),
                "the next try",
                attachment -> !attachment.text("nextRetryAt").isEmpty());
        api.await(
                "/search?text=A%20B&state=troubled",
                "the search", found -> found.each("id").equals(List.of(ended.id())));
        assertThat(berth(stack(), own, "volume", "ls", "-q", "--label=team=a b")
                        .succeeded()
                        .strip())
                .isEqualTo(ended.id());
        ProgramResult status = berth(stack(), own, "status");
        assertThat(status.exit()).isOne();
        assertThat(status.toString()).contains("has 4 problems", "Run: berth volume recover " + ended.id());

        own.worker().kill();
        own.node().worker().kill();
        assertThat(berth(stack(), own, "explain", gone.id(), "--last=30").succeeded())
                .contains("does not exist any more", "Asked to attach app (by local)", "Destroyed");
        api.await(
                "/status",
                "the silence",
                silent -> kinds(silent)
                        .containsAll(Set.of("no-cluster-worker", "node-unreachable", "controller-unhealthy")));
    }

    private static List<Instant> takenAfter(Instant time, RawResponse snapshots) {
        // The test driver's snapshots all have one creation time.
        return snapshots.each("name").stream()
                .map(name -> name.replaceAll(".*-(\\d{8}-\\d{6})-.*", "$1"))
                .map(taken -> LocalDateTime.parse(taken, DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss"))
                        .toInstant(ZoneOffset.UTC))
                .filter(time::isBefore)
                .sorted()
                .toList();
    }

    private static Set<String> kinds(RawResponse status) {
        return status.list("problems").stream()
                .map(problem -> problem.path("kind").asText())
                .collect(Collectors.toSet());
    }

    private static ProgramResult berth(Stack stack, OwnCluster own, String... words) {
        return ProgramResult.of(
                Map.of(
                        "BERTH_API",
                        stack.api().base(),
                        "BERTH_CLUSTER",
                        own.cluster().name()),
                Stream.concat(Stream.of(stack.launcher().toString()), Stream.of(words))
                        .toList());
    }
}
