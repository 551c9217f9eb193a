package berth.workflows.volume.rules;

import static berth.workflows.step.StepKind.CONTROLLER_PUBLISH;
import static berth.workflows.step.StepKind.CONTROLLER_UNPUBLISH;
import static berth.workflows.step.StepKind.STAGE_AND_PUBLISH;
import static berth.workflows.step.StepKind.UNPUBLISH_AND_UNSTAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.csi.AccessMode;
import berth.model.csi.CallError;
import berth.model.csi.Capability;
import berth.model.csi.Code;
import berth.model.id.AttachmentName;
import berth.model.id.CsiNodeId;
import berth.model.id.NodeId;
import berth.model.problem.Refusal;
import berth.model.report.AuditReport;
import berth.model.spec.AttachmentOptions;
import berth.workflows.activity.Step;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.NodeUpdate;
import berth.workflows.progress.WaitingFor;
import berth.workflows.step.Call;
import berth.workflows.step.MountStatus;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.request.Drift;
import berth.workflows.volume.view.AttachmentView;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttachmentsTest {
    private static final NodeId N1 = new NodeId("n1");
    private static final NodeId N2 = new NodeId("n2");

    @ParameterizedTest(name = "{0}: a second on {1}, read-only {2}: {3}")
    @CsvSource({
        "SINGLE_NODE_WRITER,n1,false,false",
        "SINGLE_NODE_WRITER,n2,true,false",
        "SINGLE_NODE_SINGLE_WRITER,n1,true,false",
        "SINGLE_NODE_READER_ONLY,n1,true,false",
        "SINGLE_NODE_MULTI_WRITER,n1,false,true",
        "SINGLE_NODE_MULTI_WRITER,n2,true,false",
        "MULTI_NODE_READER_ONLY,n2,true,true",
        "MULTI_NODE_SINGLE_WRITER,n2,false,false",
        "MULTI_NODE_SINGLE_WRITER,n2,true,true",
        "MULTI_NODE_SINGLE_WRITER,n1,false,true",
        "MULTI_NODE_MULTI_WRITER,n2,false,true"
    })
    void theAccessModeDecidesWhoMayJoin(AccessMode mode, String node, boolean readOnly, boolean admitted) {
        HandDrivenVolume db = HandDrivenVolume.ready(mode);
        db.attach("first", "n1");
        AttachmentOptions second = new AttachmentOptions(new NodeId(node), readOnly, null, false, null, null, null);
        if (admitted) {
            assertThat(db.attach("second", second).progress().waitingFor()).isNull();
        } else {
            assertThatThrownBy(() -> db.attach("second", second))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("attachment first on node n1");
        }
    }

    @Test
    void nobodyGetsReadOnlyAccessUnaskedUnlessThereIsNoOther() {
        assertThat(HandDrivenVolume.ready(AccessMode.MULTI_NODE_READER_ONLY, AccessMode.SINGLE_NODE_WRITER)
                        .attach("a", "n1")
                        .spec()
                        .capability())
                .isEqualTo(Capability.DEFAULT);
        assertThat(HandDrivenVolume.ready(AccessMode.MULTI_NODE_READER_ONLY)
                        .attach("a", "n1")
                        .spec()
                        .readOnly())
                .isTrue();
    }

    @Test
    void queuedAttachmentsTakeTheirTurnsInOrderAfterTheLastUndoCall() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        db.attach("holder", "n1");
        db.finish();
        db.attach("second", new AttachmentOptions(N2, null, null, true, null, null, null));
        db.attach("third", new AttachmentOptions(N1, null, null, true, null, null, null));
        db.detach("holder");
        assertThat(db.finish())
                .containsExactly(UNPUBLISH_AND_UNSTAGE, CONTROLLER_UNPUBLISH, CONTROLLER_PUBLISH, STAGE_AND_PUBLISH);
        assertThat(db.view("second").state()).isEqualTo(AttachmentView.State.ATTACHED);
        assertThat(db.view("third").progress().reason())
                .isEqualTo("Volume db is held by attachment second on node n2.");
    }

    @Test
    void aCleanRefusalOwesNoUndoUnlessAnEarlierAttemptMayHaveActed() {
        HandDrivenVolume clean = HandDrivenVolume.ready();
        clean.attach("a", "n1");
        clean.refuse(Code.ALREADY_EXISTS);
        assertThat(clean.finish()).isEmpty();
        assertThat(clean.view("a").state()).isEqualTo(AttachmentView.State.FAILED);

        HandDrivenVolume doubtful = HandDrivenVolume.ready();
        doubtful.attach("a", "n1");
        doubtful.refuse(Code.DEADLINE_EXCEEDED);
        doubtful.pass(Duration.ofSeconds(1));
        doubtful.refuse(Code.ALREADY_EXISTS);
        assertThat(doubtful.finish()).containsExactly(CONTROLLER_UNPUBLISH);
    }

    @Test
    void theOppositeOfALostControllerCallWaitsOutItsWindowAndItsDeadline() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        db.attach("a", "n1");
        Step lost = db.next().orElseThrow();
        db.volume.failed(lost, StepFailure.unreported(StepFailure.Cause.LOST, lost.kind(), "silence", db.now), db.now);
        assertThat(db.finish())
                .as("the same call is repeated at once")
                .containsExactly(CONTROLLER_PUBLISH, STAGE_AND_PUBLISH);
        db.detach("a");
        assertThat(db.finish()).containsExactly(UNPUBLISH_AND_UNSTAGE);
        assertThat(db.view("a").progress().waitingFor()).isEqualTo(WaitingFor.EARLIER_CALL);
        db.pass(Duration.ofSeconds(31));
        assertThat(db.finish()).isEmpty();
        db.pass(Duration.ofSeconds(1));
        assertThat(db.finish()).containsExactly(CONTROLLER_UNPUBLISH);
    }

    @Test
    void aRefusedRestoreIsRetriedAndNeverRolledBack() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        db.attach("a", "n1");
        db.finish();
        db.volume.events(db.now).nodeChanged(new NodeUpdate(HandDrivenVolume.node("n1", 2, "i-n1", "boot-2"), 0, null));
        db.refuse(Code.INVALID_ARGUMENT);
        assertThat(db.finish()).isEmpty();
        db.pass(Duration.ofHours(1));
        assertThat(db.finish()).containsExactly(CONTROLLER_PUBLISH, STAGE_AND_PUBLISH);
        assertThat(db.view("a").state()).isEqualTo(AttachmentView.State.ATTACHED);
    }

    @Test
    void aRefusedUnstageOfARestoredMountIsRetriedWithItsUnpublish() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        db.attach("a", "n1");
        db.finish();
        db.volume.events(db.now).mountLost(N1, new AttachmentName("a"));
        db.finish();
        db.detach("a");
        CallError stillPublished = new CallError("NodeUnstageVolume", Code.INTERNAL, "still published", db.now);
        db.volume.failed(
                db.next().orElseThrow(),
                new StepFailure(StepFailure.Cause.ANSWERED, stillPublished, 3, 1, 2, false, false, null),
                db.now);
        assertThat(db.finish()).isEmpty();
        db.pass(Duration.ofSeconds(1));
        assertThat(db.finish()).containsExactly(UNPUBLISH_AND_UNSTAGE, CONTROLLER_UNPUBLISH);
    }

    @Test
    void aHostThatComesBackAsAnotherMachineIsDetachedByItsOldIdAndAttachedByItsNew() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        db.attach("a", "n1");
        db.finish();
        db.volume
                .events(db.now)
                .nodeChanged(new NodeUpdate(HandDrivenVolume.node("n1", 2, "i-new", "boot-2"), 0, null));
        List<Step> steps = db.finishSteps();
        assertThat(steps)
                .extracting(Step::kind)
                .containsExactly(UNPUBLISH_AND_UNSTAGE, CONTROLLER_UNPUBLISH, CONTROLLER_PUBLISH, STAGE_AND_PUBLISH);
        assertThat(((Call.ControllerUnpublish) steps.get(1).call()).csiNodeId().value())
                .isEqualTo("i-n1");
        assertThat(((Call.ControllerPublish) steps.get(2).call()).csiNodeId().value())
                .isEqualTo("i-new");
    }

    @Test
    void aParkedUndoWaitsForAnOperatorAndNotForAWorkersReturn() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        db.attach("a", "n1");
        db.finish();
        db.detach("a");
        db.refuse(Code.UNIMPLEMENTED);
        NodeInfo was = HandDrivenVolume.node("n1", 2, "i-n1", "boot-1");
        db.volume
                .events(db.now)
                .nodeChanged(new NodeUpdate(
                        new NodeInfo(
                                N1,
                                2,
                                was.standing(),
                                was.dataDir(),
                                was.bootId(),
                                db.now,
                                was.plugin(),
                                true,
                                List.of(),
                                null,
                                null),
                        0,
                        null));
        db.pass(Duration.ofDays(1));
        assertThat(db.finish()).isEmpty();
        assertThat(db.view("a").progress().waitingFor()).isEqualTo(WaitingFor.OPERATOR);
        db.volume.events(db.now).retryNow();
        assertThat(db.finish()).containsExactly(UNPUBLISH_AND_UNSTAGE, CONTROLLER_UNPUBLISH);
    }

    @Test
    void forceGivesUpOnlyOnWhatIsNotMounted() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        db.attach("a", "n1");
        db.finish();
        DetachRequest request = db.detach("a");
        db.refuse(Code.PERMISSION_DENIED);
        assertThatThrownBy(() -> db.volume.requests(db.now).force(request, new MountStatus(true, true, null)))
                .hasMessageContaining("still mounted");
        assertThatThrownBy(() -> db.volume.requests(db.now).force(request, null))
                .hasMessageContaining("does not answer");
        db.volume.requests(db.now).force(request, new MountStatus(false, true, null));
        assertThat(db.finish()).containsExactly(StepKind.UNSTAGE, CONTROLLER_UNPUBLISH);
        assertThat(db.view().warnings()).singleElement().asString().contains("forced", "NodeUnpublishVolume");
    }

    @Test
    void aStrayIsDetachedOnlyWhenAskedAndNeverOnAnOutdatedListing() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        Instant beforeTheAttach = db.now;
        db.attach("a", "n1");
        db.finish();
        assertThat(db.volume.events(db.now).drifted(new Drift(Set.of(), beforeTheAttach, List.of())))
                .isEmpty();
        Set<CsiNodeId> both = Set.of(new CsiNodeId("i-n1"), new CsiNodeId("i-n2"));
        assertThat(db.volume.events(db.now).drifted(new Drift(both, db.now, List.of())))
                .extracting(AuditReport.Finding::repaired)
                .containsExactly(false);
        assertThat(db.finish()).isEmpty();
        db.volume
                .events(db.now)
                .drifted(new Drift(both, db.now, List.of(HandDrivenVolume.node("n2", 1, "i-n2", "boot-1"))));
        assertThat(db.finishSteps()).extracting(Step::toString).containsExactly("ControllerUnpublishVolume for n2");
    }
}
