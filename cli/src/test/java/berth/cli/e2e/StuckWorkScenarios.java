package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.driver.StrictDriver;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.FaultEffect;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.TestVolume;
import io.grpc.Status.Code;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Work that cannot go on says why, and has a way out. */
abstract class StuckWorkScenarios extends Scenarios {
    private final StrictDriver disk = SharedStack.get().disk;

    @Test
    void aDetachOutlivesOutagesOfBothPluginsAndNamesEach() {
        StrictDriver flaky = SharedStack.get().flaky;
        TestVolume db = volume(flaky).apply();
        db.attach("app", "n1");
        flaky.node("n1").stop();
        flaky.controller().stop();

        db.beginDetach("app");

        assertThat(db.await("app", "waitingFor", "plugin").text("reason")).contains("flaky", "n1");
        flaky.node("n1").start();
        RawResponse atController = api().await(
                        db.route("app"),
                        "a wait for the controller",
                        answer -> answer.text("step").equals("ControllerUnpublishVolume")
                                && Set.of("controller", "plugin").contains(answer.text("waitingFor")));
        assertThat(atController.text("reason")).contains("flaky");
        flaky.controller().start();
        db.awaitDetached("app");
        assertSteps(db, up("n1"), down("n1"));
    }

    @Test
    void aDetachThatKeepsFailingShowsItsErrorAndSkipsNothing() {
        TestVolume db = created();
        db.attach("app", "n1");
        Fault busy = disk.on(Rpc.NODE_UNSTAGE).of(db.id()).inject(FaultEffect.error(Code.INTERNAL, "device is busy"));
        db.beginDetach("app");
        busy.awaitHits(4);

        RawResponse stuck = db.await("app", "lastError/rpc", "NodeUnstageVolume");

        assertThat(stuck.text("state")).isEqualTo("detaching");
        assertThat(stuck.text("lastError/message")).contains("device is busy");
        assertThat(stuck.text("traceUrl")).contains(db.id());
        assertThat(db.calls(Rpc.CONTROLLER_UNPUBLISH)).isEmpty();
        busy.lift();
        db.awaitDetached("app");
    }

    @Test
    void aDriverThatOnlyClaimsToHaveUnmountedIsNotBelieved() {
        TestVolume db = created();
        Path path = db.attach("app", "n1");
        writeNote(path);
        Fault falseSuccess = disk.on(Rpc.NODE_UNPUBLISH).of(db.id()).inject(FaultEffect.falseSuccess());
        db.beginDetach("app");
        falseSuccess.awaitHits(2);

        assertThat(db.calls(Rpc.NODE_UNSTAGE)).isEmpty();
        assertNote(path);
        api().delete(db.route("app") + "?force=true").expectProblem(409, "still-mounted");
        falseSuccess.lift();
        db.awaitDetached("app");
        assertThat(disk.admin().data(db.id()).resolve("note")).exists();
    }

    @Test
    void forceGivesUpOnAnUndoThatTheDriverRefuses() {
        TestVolume db = created();
        db.attach("app", "n1");
        // The disk does come off, so that giving up is right and nothing leaks.
        disk.on(Rpc.CONTROLLER_UNPUBLISH)
                .of(db.id())
                .at("n1")
                .inject(FaultEffect.errorAfterWork(Code.INVALID_ARGUMENT));
        db.beginDetach("app");
        db.await("app", "waitingFor", "operator");

        api().delete(db.route("app") + TestVolume.UNTIL_DONE + "&force=true").expect(200);

        assertThat(api().get(db.route() + "/timeline").each("what")).anyMatch(what -> what.matches("(?is).*forc.*"));
        db.attach("app", "n2");
        assertSteps(db, up("n1"), down("n1").subList(0, 2), up("n2"));
    }

    @Test
    void aTerminatedWorkflowIsRecoveredWithItsAttachment() {
        TestVolume db = created();
        Path path = db.attach("app", "n1");
        writeNote(path);

        stack().temporal().cli("workflow", "terminate", "--workflow-id=volume/main/" + db.id());

        assertThat(api().get(db.route()).expectProblem(409, "volume-terminated").text("detail"))
                .contains("recover");
        db.put("").expectProblem(409, "volume-terminated");
        db.putAttachment("other", "n2", "").expectProblem(409, "volume-terminated");
        api().post(db.route() + "/recover").expect(200);
        assertThat(db.awaitAttached("app")).isEqualTo(path);
        assertNote(path);
        db.putAttachment("other", "n2", "").expectProblem(409, "volume-in-use");
        db.detach("app");
        assertThat(db.steps()).endsWith(down("n1").toArray(String[]::new));
    }

    @Test
    void aWorkflowTerminatedInMidCallStillOwesTheUndo() {
        TestVolume db = created();
        Fault answersLost =
                disk.on(Rpc.CONTROLLER_PUBLISH).of(db.id()).inject(FaultEffect.errorAfterWork(Code.INTERNAL));
        db.beginAttach("app", "n1");
        Await.that("the disk to be attached")
                .until(() -> !disk.admin().attachedTo(db.id()).isEmpty());
        stack().temporal().cli("workflow", "terminate", "--workflow-id=volume/main/" + db.id());

        api().post(db.route() + "/recover").expect(200, 202);
        db.detach("app");

        answersLost.lift();
        assertThat(disk.admin().attachedTo(db.id())).isEmpty();
    }
}
