package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.TestNode;
import berth.testkit.stack.TestVolume;
import io.grpc.Status.Code;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What can happen to a host that comes back. The scenarios take turns on one machine. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ResourceLock("node h1")
abstract class HostScenarios extends Scenarios {
    private final StrictDriver disk = SharedStack.get().disk;
    private TestNode host;

    @BeforeAll
    void startHost() {
        host = SharedStack.get().addNode("h1");
    }

    @Test
    void aWorkerRestartTouchesNothing() {
        TestVolume db = created();
        Path path = db.attach("app", "h1");
        writeNote(path);
        int calls = db.changes().size();

        host.worker().kill();
        host.worker().start();

        created().attach("app", "h1");
        awaitProbes(5);
        assertThat(db.changes()).hasSize(calls);
        assertNote(path);
    }

    @Test
    void mountsReturnAfterARebootWithNoRequest() {
        TestVolume db = created(TestVolume.mode("single-node-multi-writer"));
        Path one = db.attach("one", "h1");
        Path two = db.attach("two", "h1");
        writeNote(one);

        host.powerOff();
        assertThat(one.resolve("note")).doesNotExist();
        host.powerOn();

        Await.that("both mounts to return")
                .untilAsserted(() -> List.of(one, two).forEach(Scenarios::assertNote));
        assertThat(db.awaitAttached("one")).isEqualTo(one);
        assertThat(db.steps()).filteredOn("NodeStageVolume h1"::equals).hasSize(2);
        assertThat(db.calls(Rpc.CONTROLLER_UNPUBLISH)).isEmpty();
    }

    @Test
    void aDiskThatAPowerCycleDroppedIsAttachedAgain() {
        TestVolume db = created();
        Path path = db.attach("app", "h1");
        writeNote(path);

        host.powerOffAndDropDisks();
        host.powerOn();

        api().await(
                        db.route("app"),
                        "the restore",
                        answer -> !answer.text("restoredAt").isEmpty());
        assertNote(path);
        assertSteps(db, up("h1"), up("h1"));
    }

    @Test
    void aMountThatVanishesIsRestoredEvenIfTheDriverRefusesAtFirst() {
        TestVolume db = created();
        Path path = db.attach("app", "h1");
        writeNote(path);
        Fault refusal = disk.on(Rpc.NODE_PUBLISH).of(db.id()).times(1).fail(Code.PERMISSION_DENIED);

        disk.admin().loseMount(db.id(), "h1", path);

        Await.that("the mount to return").untilAsserted(() -> assertNote(path));
        assertThat(refusal.hits()).isOne();
        assertThat(db.awaitAttached("app")).isEqualTo(path);
        assertThat(db.calls(Rpc.CONTROLLER_UNPUBLISH)).isEmpty();
    }

    @Test
    void sigtermFinishesTheCallInFlightAndUnmountsNothing() {
        Path resting = created().attach("app", "h1");
        writeNote(resting);
        TestVolume db = created();
        Fault slow = disk.on(Rpc.NODE_PUBLISH).of(db.id()).hold();
        db.beginAttach("app", "h1");
        slow.awaitHits(1);

        host.worker().terminate();
        Await.letPass(Duration.ofSeconds(2));
        slow.lift();
        int exit = host.worker().awaitExit(Await.LIMIT);
        host.worker().start();

        assertThat(exit).isIn(0, 128 + 15);
        assertThat(db.calls(Rpc.NODE_PUBLISH).get(0).succeeded()).isTrue();
        assertNote(resting);
        db.awaitAttached("app");
    }

    @Test
    void aSecondWorkerForTheNodeIsTurnedAway() {
        created().attach("app", "h1");

        Daemon second = stack().start("second-h1", host.arguments());

        assertThat(second.awaitExit(Await.LIMIT)).isOne();
        assertThat(second.output().lines()).singleElement().asString().contains("h1");
        assertThat(host.worker().alive()).isTrue();
    }

    @Test
    void aDrainEmptiesTheNodeAndKeepsItEmpty() {
        TestVolume db = created();
        TestVolume wanted = created();
        db.attach("app", "h1");
        wanted.attach("holder", "n1");
        wanted.beginAttach("standby", "h1", "'queue':true");

        api().put("/nodes/h1/drain" + TestVolume.UNTIL_DONE, "").expect(200);

        assertSteps(db, up("h1"), down("h1"));
        api().get(wanted.route("standby")).expect(404);
        db.putAttachment("app", "h1", "").expectProblem(409, "node-draining");
        api().delete("/nodes/h1/drain").expect(200);
        db.attach("app", "h1");
    }

    /** Each Probe marks a round of the worker's own checks. */
    private void awaitProbes(int more) {
        Instant from = Instant.now();
        Await.that(more + " probes")
                .until(() -> disk.calls().stream()
                                .filter(call ->
                                        call.rpc() == Rpc.PROBE && call.host().equals("h1"))
                                .filter(call -> call.arrivedAt().isAfter(from))
                                .count()
                        >= more);
    }
}
