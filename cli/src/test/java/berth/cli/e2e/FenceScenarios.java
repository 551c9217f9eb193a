package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.driver.StrictDriver;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.ReceivedCall;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.TestNode;
import berth.testkit.stack.TestVolume;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Hosts that die or freeze, and are fenced by an operator. */
abstract class FenceScenarios extends Scenarios {
    private final StrictDriver disk = SharedStack.get().disk;

    @Test
    void aDeadNodeKeepsItsVolumeUntilItIsFencedAndThenOwesTheCleanUp() {
        TestNode dead = SharedStack.get().addNode("dead");
        TestVolume db = created();
        Path old = db.attach("old", "dead");
        writeNote(old);
        api().put("/nodes/dead/fence", "").expectProblem(409, "node-alive");

        dead.worker().kill();
        db.beginDetach("old");
        db.beginAttach("new", "n2");

        api().await("/nodes/dead", "state", "unreachable");
        assertThat(db.await("old", "waitingFor", "node").text("reason")).contains("dead");
        api().delete(db.route("old") + "?force=true").expect(409);
        api().delete("/nodes/dead").expectProblem(409, "node-in-use");
        assertSteps(db, up("dead"));

        fence("dead");
        assertNote(db.awaitAttached("new"));
        created().putAttachment("app", "dead", "").expectProblem(409, "node-fenced");

        dead.worker().start();
        liftFence("dead");
        assertThat(old).doesNotExist();
        assertSteps(
                db,
                up("dead"),
                "ControllerUnpublishVolume dead",
                up("n2"),
                down("dead").subList(0, 2));
    }

    @Test
    void aFrozenWorkerThatWakesSendsNothingStale() {
        TestNode frozen = SharedStack.get().addNode("frozen");
        TestVolume db = created();
        Fault pause = disk.on(Rpc.CONTROLLER_PUBLISH).of(db.id()).hold();
        db.beginAttach("old", "frozen");
        pause.awaitHits(1);

        // Its poll stays open, so the step that stages is delivered, and lies in its socket's buffer.
        frozen.worker().freeze();
        pause.lift();
        db.await("old", "waitingFor", "node");
        db.beginAttach("new", "n2", "'queue':true");
        fence("frozen");
        db.awaitAttached("new");
        frozen.worker().thaw();

        liftFence("frozen");
        created().attach("app", "frozen");
        assertThat(db.changes())
                .filteredOn(call -> call.host().equals("frozen"))
                .extracting(ReceivedCall::rpc)
                .doesNotContain(Rpc.NODE_STAGE, Rpc.NODE_PUBLISH);
    }

    private void fence(String node) {
        disk.admin().fenced(node, true);
        api().put("/nodes/" + node + "/fence" + TestVolume.UNTIL_DONE, "").expect(200);
    }

    private void liftFence(String node) {
        api().delete("/nodes/" + node + "/fence" + TestVolume.UNTIL_DONE).expect(200);
        disk.admin().fenced(node, false);
    }
}
