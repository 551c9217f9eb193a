package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.driver.ListPaging;
import berth.testkit.driver.StrictDriver;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestVolume;
import io.grpc.Status.Code;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.ResourceLock;

/** An audit covers a whole cluster, so these scenarios take turns in one of their own. Its names repeat main's. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ResourceLock("cluster twin")
abstract class AuditScenarios extends Scenarios {
    private final TestCluster twin = stack().cluster("twin");
    private final StrictDriver disk = stack().driver("disk", DriverFeature.usualWithout(DriverFeature.GET_VOLUME));

    @BeforeAll
    void startCluster() {
        try (Stacks.Turn turn = Stacks.turnToStart()) {
            twin.startWorker(List.of(disk), Stacks.FAST_PROBES, Stacks.SHORT_CALLS);
            twin.startNode("n1", List.of(disk), Stacks.FAST_PROBES);
            twin.awaitReady();
        }
    }

    @Override
    RawRestClient api() {
        return twin.api().retrying();
    }

    @Test
    void equalNamesInTwoClustersNeverMeet() {
        SharedStack main = SharedStack.get();
        TestVolume here = volume(disk).apply();
        TestVolume there = tracked(new TestVolume(main.cluster.api().retrying(), main.disk, here.id()))
                .apply();
        String owner = unique("job");
        writeNote(here.attach("app", "n1", "'owner':'" + owner + "'"));
        Path theirs = there.attach("app", "n1", "'owner':'" + owner + "'");
        assertThat(theirs.resolve("note")).doesNotExist();

        api().delete("/owners/" + owner + TestVolume.UNTIL_DONE).expect(200);
        api().put("/nodes/n1/drain" + TestVolume.UNTIL_DONE, "").expect(200);
        assertThat(there.api().get("/nodes/n1").text("state")).isNotEqualTo("draining");
        api().delete("/nodes/n1/drain").expect(200);
        here.destroy();

        assertSteps(here, up("n1"), down("n1"), "DeleteVolume");
        assertSteps(there, up("n1"));
        assertThat(there.api().get(there.route("app")).text("state")).isEqualTo("attached");
        assertThat(api().get("/nodes").each("name")).containsExactly("n1");
    }

    @Test
    void aStrayIsReportedAndDetachedOnlyOnRequestAndOnlyFromOurNodes() {
        TestVolume ours = volume(disk).apply();
        TestVolume foreign = volume(disk).register();
        disk.node("outsider");
        disk.admin().attachStray(ours.id(), "n1");
        disk.admin().attachStray(foreign.id(), "outsider");

        awaitFindings("stray " + ours.id() + " false", "stray " + foreign.id() + " false");
        assertThat(ours.steps()).isEmpty();
        Await.that("the detach of the stray")
                .untilAsserted(() -> assertThat(audit("&strays=detach"))
                        .contains("stray " + ours.id() + " true", "stray " + foreign.id() + " false"));

        assertSteps(ours, "ControllerUnpublishVolume n1");
        assertThat(foreign.changes()).isEmpty();
    }

    @Test
    void forceGivesUpOnAStrayThatTheDriverWillNotDetach() {
        TestVolume db = volume(disk).apply();
        disk.admin().attachStray(db.id(), "n1");
        Fault refusal = disk.on(Rpc.CONTROLLER_UNPUBLISH).of(db.id()).fail(Code.INVALID_ARGUMENT);
        awaitFindings("stray " + db.id() + " false");
        // An audit that could not list the storage in time detaches nothing.
        Await.that("the detach of the stray").untilAsserted(() -> {
            audit("&strays=detach");
            assertThat(refusal.hits()).isPositive();
        });

        api().delete(db.route() + TestVolume.NO_WAIT + "&destroy=true").expect(202);
        api().await(db.route(), "waitingFor", "operator");
        api().delete(db.route() + TestVolume.UNTIL_DONE + "&destroy=true&force=true")
                .expect(200);

        assertSteps(db, "DeleteVolume");
    }

    @Test
    void driftIsRepairedAndBrokenPagingDoesNoHarm() {
        List<TestVolume> volumes =
                Stream.generate(() -> volume(disk).apply()).limit(5).toList();
        volumes.forEach(volume -> volume.attach("app", "n1"));
        TestVolume last = volumes.get(4);

        for (ListPaging paging : ListPaging.values()) {
            disk.page(paging);
            assertThat(audit("&strays=detach")).as("findings with %s", paging).isEmpty();
        }
        volumes.forEach(volume -> assertSteps(volume, up("n1")));

        for (ListPaging paging : List.of(ListPaging.OVERLAPPING, ListPaging.SMALL_PAGES, ListPaging.WHOLE)) {
            disk.page(paging);
            disk.admin().dropAttachment(last.id(), "n1");
            awaitFindings("missing " + last.id() + " true");
            Await.that("the repair")
                    .until(() -> disk.admin().attachedTo(last.id()).contains("n1"));
        }
        assertThat(last.calls(Rpc.NODE_UNPUBLISH)).isEmpty();
    }

    @Test
    void aParkedUndoRestsUntilTheOperatorAsks() {
        TestVolume db = volume(disk).apply();
        db.attach("app", "n1");
        Fault refusal = disk.on(Rpc.NODE_UNSTAGE).of(db.id()).fail(Code.INVALID_ARGUMENT);
        db.beginDetach("app");
        assertThat(db.await("app", "waitingFor", "operator").text("nextRetryAt"))
                .isEmpty();
        refusal.lift();
        Await.letPass(Duration.ofSeconds(3));
        assertSteps(db, up("n1"), "NodeUnpublishVolume n1");

        audit("");

        db.awaitDetached("app");
    }

    @Test
    void aTerminatedVolumeIsFlagged() {
        TestVolume db = volume(disk).apply();
        stack().temporal().cli("workflow", "terminate", "--workflow-id=volume/twin/" + db.id());

        awaitFindings("terminated " + db.id() + " false");

        api().post(db.route() + "/recover").expect(200);
        awaitFindings();
    }

    @Test
    void theAuditIsOnASchedule() {
        Await.that("a schedule")
                .untilAsserted(() ->
                        assertThat(stack().temporal().cli("schedule", "list")).contains("twin"));
    }

    /** An audit starts from lists, which may lag. */
    private void awaitFindings(String... findings) {
        Await.that("the findings").untilAsserted(() -> assertThat(audit("")).containsExactlyInAnyOrder(findings));
    }

    private List<String> audit(String query) {
        return api().post("/gc" + TestVolume.UNTIL_DONE + query).expect(200).list("findings").stream()
                .map(finding -> String.join(
                        " ",
                        finding.path("kind").asText(),
                        finding.path("volume").asText(),
                        String.valueOf(finding.path("repaired").asBoolean())))
                .toList();
    }
}
