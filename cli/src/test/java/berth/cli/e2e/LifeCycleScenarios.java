package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.csi.v1.CreateVolumeRequest;
import berth.testkit.driver.StrictDriver;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.FaultEffect;
import berth.testkit.rpc.ReceivedCall;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.TestVolume;
import io.grpc.Status.Code;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

abstract class LifeCycleScenarios extends Scenarios {
    private final SharedStack shared = SharedStack.get();
    private final StrictDriver disk = shared.disk;

    @Test
    void aVolumeMovesWithItsData() {
        TestVolume db = created();
        Path first = db.attach("app", "n1");
        writeNote(first);
        db.detach("app");
        Path second = db.attach("app", "n2");

        assertNote(second);
        assertThat(first).doesNotExist();
        assertThat(second.toString())
                .contains(db.id())
                .doesNotContain(disk.admin().externalId(db.id()));
        db.detach("app");
        db.destroy();
        assertSteps(db, up("n1"), down("n1"), up("n2"), down("n2"), "DeleteVolume");
    }

    @Test
    void repeatedRequestsReachTheDriverOnce() {
        TestVolume db = created();
        Path path = db.attach("app", "n1");
        int calls = db.changes().size();

        db.apply();
        assertThat(db.attach("app", "n1")).isEqualTo(path);
        api().delete(db.route() + "?destroy=true").expectProblem(409, "volume-in-use");

        assertThat(db.changes()).hasSize(calls);
    }

    @Test
    void aRegisteredVolumeIsValidatedAndOutlivesItsRecord() {
        TestVolume db = volume(disk).register();
        String sameDisk =
                "{'plugin':'disk','externalId':'%s'}".formatted(disk.admin().externalId(db.id()));
        TestVolume alias = volume(disk);
        api().put(alias.route() + TestVolume.UNTIL_DONE, sameDisk).expect(409);

        api().delete(db.route() + TestVolume.UNTIL_DONE).expect(200);

        assertThat(db.calls(Rpc.VALIDATE)).isNotEmpty();
        assertThat(db.changes()).isEmpty();
        api().put(alias.route() + TestVolume.UNTIL_DONE, sameDisk).expect(200);
    }

    @Test
    void aRefusedRegistrationLeavesNothing() {
        TestVolume db = volume(disk);
        RawResponse refusal = api().put(
                        db.route() + TestVolume.UNTIL_DONE, "{'plugin':'disk','externalId':'disk-typo'}")
                .expect(422);

        assertThat(refusal.text("detail")).contains("disk-typo");
        api().get(db.route()).expect(404);
    }

    @Test
    void aCreateWhoseAnswerWasLostIsReplayedUnderItsName() {
        TestVolume db = volume(disk);
        disk.on(Rpc.CREATE).of(db.id()).times(2).inject(FaultEffect.errorAfterWork(Code.DEADLINE_EXCEEDED));

        db.apply();

        List<String> names = db.calls(Rpc.CREATE).stream()
                .map(call -> call.request(CreateVolumeRequest.class).getName())
                .toList();
        assertThat(names).hasSizeGreaterThan(2).containsOnly(names.get(0));
    }

    @Test
    void aCreateThatIsGivenUpMidwayLeaksNothing() {
        TestVolume db = volume(disk);
        Fault answersLost = disk.on(Rpc.CREATE).of(db.id()).inject(FaultEffect.errorAfterWork(Code.UNAVAILABLE));
        db.put(TestVolume.NO_WAIT).expect(202);
        Await.that("the disk to be made").until(() -> disk.admin().exists(db.id()));

        api().delete(db.route() + TestVolume.NO_WAIT + "&destroy=true").expect(202);
        answersLost.lift();

        api().awaitGone(db.route());
        assertThat(disk.admin().exists(db.id())).isFalse();
    }

    @Test
    void anAttachWaitsForItsVolumeToBeCreated() {
        TestVolume db = volume(disk);
        Fault slow = disk.on(Rpc.CREATE).of(db.id()).hold();
        db.put(TestVolume.NO_WAIT).expect(202);
        db.beginAttach("app", "n1");
        db.await("app", "waitingFor", "creation");

        slow.lift();

        db.awaitAttached("app");
        assertSteps(db, up("n1"));
    }

    @Test
    void aRefusedAttachIsUndoneAndCanBeTriedAgain() {
        TestVolume db = created();
        Fault refusal =
                disk.on(Rpc.NODE_PUBLISH).of(db.id()).inject(FaultEffect.errorAfterWork(Code.FAILED_PRECONDITION));

        RawResponse answer =
                db.putAttachment("app", "n1", TestVolume.UNTIL_DONE).expectProblem(422, "attach-failed");

        assertThat(answer.text("attachment/lastError/rpc")).isEqualTo("NodePublishVolume");
        assertThat(api().get(db.route("app")).text("state")).isEqualTo("failed");
        assertSteps(db, up("n1").subList(0, 2), down("n1"));
        refusal.lift();
        writeNote(db.attach("app", "n1"));
    }

    @Test
    void aDetachCancelsTheCallThatHangsAndThenUndoesIt() {
        TestVolume db = created();
        Fault hang = disk.on(Rpc.NODE_STAGE).of(db.id()).hold();
        db.beginAttach("app", "n1");
        hang.awaitHits(1);

        db.detach("app");

        assertThat(db.calls(Rpc.NODE_STAGE)).allMatch(ReceivedCall::abandoned);
        assertThat(db.steps()).endsWith("NodeUnstageVolume n1", "ControllerUnpublishVolume n1");
        assertThat(db.calls(Rpc.NODE_PUBLISH)).isEmpty();
    }

    @Test
    void anAttachThatOutlastsItsTimeoutIsUndone() {
        TestVolume db = created();
        disk.on(Rpc.CONTROLLER_PUBLISH).of(db.id()).inject(FaultEffect.errorAfterWork(Code.INTERNAL));

        db.putAttachment("app", "n1", TestVolume.UNTIL_DONE, "'timeout':'8s'").expectProblem(422, "attach-failed");

        assertSteps(db, "ControllerUnpublishVolume n1");
    }

    @Test
    void pluginsWithoutAControllerGetNodeCallsOnly() {
        for (StrictDriver driver : List.of(shared.nodeOnly, shared.headless)) {
            TestVolume share = volume(driver).register();
            writeNote(share.attach("app", "n1"));
            share.detach("app");

            assertSteps(share, up("n1").subList(1, 3), down("n1").subList(0, 2));
            assertThat(driver.calls()).noneMatch(call -> call.rpc() == Rpc.NODE_INFO);
        }
    }

    @Test
    void aPluginThatDoesNotStageIsNotAskedTo() {
        TestVolume db = volume(shared.plain).apply();
        db.attach("app", "n1");
        db.detach("app");

        assertSteps(
                db,
                up("n1").get(0),
                up("n1").get(2),
                down("n1").get(0),
                down("n1").get(2));
    }
}
