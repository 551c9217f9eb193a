package berth.workflows.volume.rules;

import static berth.workflows.step.StepKind.CONTROLLER_PUBLISH;
import static berth.workflows.step.StepKind.CONTROLLER_UNPUBLISH;
import static berth.workflows.step.StepKind.PUBLISH;
import static berth.workflows.step.StepKind.STAGE_AND_PUBLISH;
import static berth.workflows.step.StepKind.UNPUBLISH;
import static berth.workflows.step.StepKind.UNPUBLISH_AND_UNSTAGE;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.csi.AccessMode;
import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.model.csi.Feature;
import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.workflows.VolumeSamples;
import berth.workflows.activity.Step;
import berth.workflows.info.MountFinding;
import berth.workflows.info.MountFinding.Fault;
import berth.workflows.info.NodeInfo;
import berth.workflows.info.NodePlugin;
import berth.workflows.message.NodeUpdate;
import berth.workflows.progress.WaitingFor;
import berth.workflows.step.Call;
import berth.workflows.step.MountStatus;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.view.AttachmentView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a volume does when its host or its driver contradicts its records. */
class HostFaultsTest {
    private static final NodeId N1 = new NodeId("n1");

    private final HandDrivenVolume db = HandDrivenVolume.ready(AccessMode.MULTI_NODE_MULTI_WRITER);

    @BeforeEach
    void attach() {
        db.attach("a", "n1");
        db.answer(new Reply.Published(Map.of()));
        db.answer(new Reply.Mounted("/target", VolumeSamples.START, null));
        db.finish();
    }

    @Test
    void aDeadTargetIsMadeAgainAndItsStageStays() {
        find(Fault.DEAD, Fault.NONE);
        assertThat(db.view().condition().orElseThrow().message()).contains("It is dead.");

        Step unpublish = db.answer(new Reply.Done());
        assertThat(((Call.NodeUnpublish) unpublish.call()).awaitWorkloads()).isFalse();
        assertThat(unpublish.kind()).isEqualTo(UNPUBLISH);
        assertThat(db.finish()).containsExactly(STAGE_AND_PUBLISH);
        assertThat(db.view("a").condition()).isNull();
        assertThat(db.view("a").restoredAt()).isEqualTo(db.now);
    }

    @Test
    void aRepairEndsTheConditionEvenIfTheWorkerHasForgottenItsFinding() {
        find(Fault.GONE, Fault.NONE);

        db.answer(new Reply.Mounted("/target", VolumeSamples.START, null));

        assertThat(db.view("a").condition()).isNull();
        assertThat(db.view("a").restoredAt()).isEqualTo(db.now);
    }

    @Test
    void aDeadStageTakesEveryTargetWithIt() {
        db.attach("b", "n1");
        db.finish();

        find(Fault.DEAD, Fault.DEAD);

        assertThat(db.finish()).containsExactly(UNPUBLISH, UNPUBLISH_AND_UNSTAGE, STAGE_AND_PUBLISH, PUBLISH);
    }

    @Test
    void aMountThatHangsIsOnlyReported() {
        find(Fault.NONE, Fault.NONE);

        assertThat(db.finish()).isEmpty();
        assertThat(db.view("a").state()).isEqualTo(AttachmentView.State.ATTACHED);
        assertThat(db.view("a").condition().since()).isEqualTo(db.now);
    }

    @Test
    void aFindingAboutAnEarlierMountIsIgnored() {
        db.volume
                .events(db.now)
                .mountChecked(
                        N1,
                        new AttachmentName("a"),
                        new MountFinding(Instant.EPOCH, Fault.DEAD, Fault.DEAD, "It is dead."));

        assertThat(db.finish()).isEmpty();
        assertThat(db.view("a").condition()).isNull();
    }

    @Test
    void aRefusalThatRestsOnEarlierStepsFailsTheAttachOnlyIfItComesAgain() {
        db.attach("b", "n1");
        assertThat(db.refuse(Code.INVALID_ARGUMENT).kind()).isEqualTo(PUBLISH);

        assertThat(db.answer(new Reply.Published(Map.of())).kind()).isEqualTo(CONTROLLER_PUBLISH);
        assertThat(db.refuse(Code.INVALID_ARGUMENT).kind()).isEqualTo(STAGE_AND_PUBLISH);
        assertThat(db.view("b").state()).isEqualTo(AttachmentView.State.FAILED);
        assertThat(db.view("a").state()).isEqualTo(AttachmentView.State.ATTACHED);
    }

    @Test
    void aDriverThatNoLongerStagesIsNotAskedToAfterAReboot() {
        db.volume
                .events(db.now)
                .nodeChanged(new NodeUpdate(
                        new NodeInfo(
                                N1,
                                2,
                                NodeInfo.Standing.OPEN,
                                "/data",
                                "boot-2",
                                db.now,
                                VolumeSamples.nodePlugin("i-n1", 0),
                                true,
                                List.of(),
                                null,
                                null),
                        0,
                        null));

        assertThat(db.finish()).containsExactly(CONTROLLER_PUBLISH, PUBLISH);
    }

    @Test
    void forceDoesNotGetPastAWorkload() {
        DetachRequest request = db.detach("a");
        CallError error = new CallError("NodeUnpublishVolume", Code.UNAVAILABLE, "process 7 (postgres)", db.now);
        db.volume.failed(
                db.next().orElseThrow(),
                new StepFailure(StepFailure.Cause.NOT_SENT, error, 1, 0, 0, false, true, null),
                db.now);

        db.volume.requests(db.now).force(request, new MountStatus(false, false, null));

        assertThat(db.finish()).isEmpty();
        assertThat(db.view("a").progress().waitingFor()).isEqualTo(WaitingFor.WORKLOAD);
        assertThat(db.view("a").progress().reason()).contains("postgres");
    }

    @Test
    void aHostThatTakesTheNodesNameInheritsNothingUntilAFence() {
        replaceHost(2, NodeInfo.Standing.OPEN);
        db.detach("a");
        assertThat(db.finish()).isEmpty();
        assertThat(db.view("a").progress().reason()).contains("berth node fence n1");

        replaceHost(3, NodeInfo.Standing.FENCED);
        assertThat(db.finish()).containsExactly(CONTROLLER_UNPUBLISH);
    }

    private void replaceHost(long version, NodeInfo.Standing standing) {
        NodePlugin plugin = VolumeSamples.nodePlugin("i-new", 0, Feature.STAGE_UNSTAGE_VOLUME);
        db.volume
                .events(db.now)
                .nodeChanged(new NodeUpdate(
                        new NodeInfo(
                                N1,
                                version,
                                standing,
                                "/data",
                                "other",
                                db.now,
                                plugin,
                                true,
                                List.of("boot-1"),
                                null,
                                null),
                        0,
                        null));
    }

    private void find(Fault target, Fault stage) {
        db.volume
                .events(db.now)
                .mountChecked(
                        N1,
                        new AttachmentName("a"),
                        new MountFinding(VolumeSamples.START, target, stage, "It is dead."));
    }
}
