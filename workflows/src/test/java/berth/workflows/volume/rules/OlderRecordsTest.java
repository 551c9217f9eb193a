package berth.workflows.volume.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.csi.AccessMode;
import berth.model.csi.CallError;
import berth.model.csi.Capacity;
import berth.model.csi.Code;
import berth.model.csi.Feature;
import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.model.report.RecoveryEntry;
import berth.model.spec.VolumeSpec;
import berth.model.text.Kebab;
import berth.workflows.VolumeSamples;
import berth.workflows.activity.Step;
import berth.workflows.entity.Phase;
import berth.workflows.info.NodeInfo;
import berth.workflows.ledger.Holding;
import berth.workflows.message.NodeUpdate;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.volume.request.AdoptRequest;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.state.NodeInputs;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each test takes a copy of the records, goes on without it, and then lets the hosts report to the copy. */
class OlderRecordsTest {
    private static final Instant FREEZE = VolumeSamples.START.plusSeconds(3600);

    private HandDrivenVolume db = HandDrivenVolume.ready(AccessMode.SINGLE_NODE_WRITER);
    private final Map<String, Instant> marks = new HashMap<>();
    private final Map<String, Holding> held = new HashMap<>();
    private String backup;

    @Test
    void anAttachmentMadeSinceIsAdoptedWithNoCallAndKeepsItsOneWriter() {
        backUp();
        attach("a", "n1");
        restore();

        assertThat(knows("n1")).isFalse();
        assertThat(report("n1", true)).containsExactly("adopted n1");
        assertThat(knows("n1")).isTrue();
        assertThat(db.finish()).isEmpty();
        assertThat(db.view("a").path()).isEqualTo("/data/a");
        assertThatThrownBy(() -> db.attach("b", "n2")).hasMessageContaining("held by attachment a on node n1");
        db.detach("a");
        assertThat(db.finish()).containsExactly(StepKind.UNPUBLISH_AND_UNSTAGE, StepKind.CONTROLLER_UNPUBLISH);
    }

    @Test
    void aVolumeThatAHostTookAndGaveUpSinceIsUnpublishedThereBeforeItGoesElsewhere() {
        backUp();
        attach("a", "n1");
        detach("a", "n1");
        restore();

        report("n1", false);
        db.attach("b", "n2");

        assertThat(db.finishSteps())
                .extracting(Step::toString)
                .startsWith("ControllerUnpublishVolume for n1", "ControllerPublishVolume for n2");
    }

    @Test
    void aDestroyFromBeforeWaitsForThatUnpublish() {
        backUp();
        attach("a", "n1");
        detach("a", "n1");
        restore();
        db.delete(true, false);
        hold(db.next().orElseThrow());

        report("n1", false);
        db.pass(Duration.ofHours(1));

        assertThat(db.finish()).startsWith(StepKind.CONTROLLER_UNPUBLISH, StepKind.DELETE);
    }

    @Test
    void aReportThatChangesNothingButTheMarkStillReachesTheMemo() {
        db = new HandDrivenVolume(db.view().spec(), Feature.CREATE_DELETE_VOLUME);
        db.finish();
        backUp();
        attach("a", "n1");
        detach("a", "n1");
        restore();
        db.volume.memo().takeChanged();

        assertThat(report("n1", false)).isEmpty();

        assertThat(knows("n1")).isTrue();
        assertThat(db.volume.memo().takeChanged()).isTrue();
        assertThat(db.finish()).isEmpty();
    }

    @Test
    void recordsThatGoOnCountingAreStillOlder() {
        attach("a", "n1");
        backUp();
        detach("a", "n1");
        restore();
        db.detach("a");

        for (int round = 0; round < 20; round++) {
            db.pass(Duration.ofMinutes(10));
            Step step = db.next().orElseThrow();
            assertThat(((Call.NodeUnpublish) step.call()).site().known().includes(marks.get("n1"), null))
                    .isFalse();
            hold(step);
        }
    }

    @ParameterizedTest
    @CsvSource({"n1,n2", "n2,n1"})
    void aVolumeThatMovedIsFollowedInEitherOrderOfReports(String first, String second) {
        attach("a", "n1");
        backUp();
        detach("a", "n1");
        attach("a", "n2");
        restore();

        assertThat(Stream.of(first, second).flatMap(node -> report(node, true).stream()))
                .containsExactlyInAnyOrder("dropped n1", "adopted n2");
        assertThat(attachments()).containsExactly("n2 ATTACHED");
        assertThat(db.view().condition()).isEmpty();
        assertThat(db.finishSteps()).extracting(Step::toString).containsExactly("ControllerUnpublishVolume for n1");
    }

    @Test
    void twoHoldersAreAConflictInWhichNothingIsCalledUntilOneIsDetached() {
        backUp();
        attach("a", "n1");
        restore();
        attach("b", "n2");

        report("n1", true);
        assertThat(db.view("a").condition().message()).contains("has yet to report");
        report("n2", true);
        db.volume.events(db.now).mountLost(new NodeId("n1"), new AttachmentName("a"));
        assertThat(db.finish()).isEmpty();
        assertThat(db.view("b").condition().message())
                .contains("Conflict", "berth detach db --name a --uid", "berth detach db --name b --uid");

        db.detach("a");
        assertThat(db.finishSteps()).extracting(Step::node).containsOnly(new NodeId("n1"));
        assertThat(db.view().condition()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"n1,n2", "n2,n1"})
    void anEntryOfAnEarlierBootGivesWayToAMount(String first, String second) {
        backUp();
        attach("a", "n1");
        restore();
        attach("b", "n2");

        Stream.of(first, second).forEach(node -> report(node, node.equals("n2")));

        assertThat(attachments()).containsExactlyInAnyOrder("n1 DETACHING", "n2 ATTACHED");
    }

    @ParameterizedTest
    @CsvSource({"n1,n2", "n2,n1"})
    void whatAFenceReleasedSinceIsKnownFromTheNextHolder(String first, String second) {
        attach("a", "n1");
        backUp();
        NodeInfo open = node("n1");
        db.volume
                .events(db.now)
                .nodeChanged(new NodeUpdate(
                        new NodeInfo(
                                open.node(),
                                2,
                                NodeInfo.Standing.FENCED,
                                open.dataDir(),
                                open.bootId(),
                                open.presentSince(),
                                open.plugin(),
                                true,
                                List.of(),
                                null,
                                null),
                        0,
                        null));
        db.finish();
        attach("b", "n2");
        restore();

        Stream.of(first, second).forEach(node -> report(node, true));

        assertThat(attachments()).containsExactlyInAnyOrder("n1 DETACHING", "n2 ATTACHED");
        assertThat(db.view().condition()).isEmpty();
    }

    @Test
    void anAttachThatWasInFlightIsNotRolledBackForATimeoutThatPassedMeanwhile() {
        db.attach("a", "n1");
        db.answer(VolumeSamples.replyTo(StepKind.CONTROLLER_PUBLISH));
        Step mount = db.next().orElseThrow();
        backUp();
        note(mount);
        restore();
        db.volume.failed(mount, StepFailure.unreported(StepFailure.Cause.LOST, mount.kind(), "lost", db.now), db.now);
        db.pass(Duration.ofHours(1));
        assertThat(attachments()).containsExactly("n1 DETACHING");
        assertThat(knows("n1")).isTrue();

        report("n1", true);

        assertThat(attachments()).containsExactly("n1 ATTACHED");
        assertThat(db.finish()).isEmpty();
    }

    @Test
    void aDestroyOfAVolumeThatAHostHoldsIsCalledOff() {
        backUp();
        attach("a", "n1");
        restore();
        db.delete(true, false);
        hold(db.next().orElseThrow());

        report("n1", true);

        assertThat(db.view().state()).isEqualTo(Phase.READY);
        assertThat(db.finish()).containsExactly(StepKind.RESERVE_ID);
    }

    @Test
    void aGrowthSinceIsTakenFromTheLedger() {
        backUp();
        VolumeSpec spec = db.view().spec();
        db.put(spec.with(Map.of(), spec.mount(), new Capacity(1 << 30, 0), spec.credentials()));
        db.finish();
        attach("a", "n1");
        restore();

        report("n1", true);

        assertThat(db.view().capacityBytes()).isEqualTo(1 << 30);
        assertThat(db.finish()).isEmpty();
    }

    @Test
    void aVolumeWhoseDiskHasANewIdEndsWithNoCallToItsDriver() {
        attach("a", "n1");

        db.volume.events(db.now).superseded(new VolumeId("newer"));

        assertThat(db.finish()).containsExactly(StepKind.RELEASE_ID);
        assertThat(db.view().state()).isEqualTo(Phase.DELETED);
    }

    @Test
    void aHeldUndoIsNeverForcedPastAndIsDueWhenAskedForAgain() {
        attach("a", "n1");
        DetachRequest request = db.detach("a");
        db.answer(new Reply.Done());
        db.volume.requests(db.now).force(request, null);
        hold(db.next().orElseThrow());
        assertThat(db.next()).isEmpty();
        assertThat(attachments()).containsExactly("n1 DETACHING");

        db.pass(Duration.ofMillis(1));
        db.detach("a");

        assertThat(db.next().orElseThrow().call().window().askedAt()).isEqualTo(db.now);
    }

    @Test
    void aDetachThatGoesStraightToTheControllerNeedsTheHostsReport() {
        db.attach("a", "n1");
        Step publish = db.next().orElseThrow();
        db.volume.failed(
                publish, StepFailure.unreported(StepFailure.Cause.LOST, publish.kind(), "lost", db.now), db.now);
        db.detach("a");
        db.pass(Duration.ofHours(1));

        Step undo = db.next().orElseThrow();

        assertThat(undo.kind()).isEqualTo(StepKind.CONTROLLER_UNPUBLISH);
        assertThat(undo.call().window().reportOf()).isEqualTo(new NodeId("n1"));
    }

    private void attach(String name, String node) {
        db.pass(Duration.ofSeconds(1));
        db.attach(name, node);
        db.finishSteps().forEach(this::note);
    }

    private void detach(String name, String node) {
        db.pass(Duration.ofSeconds(1));
        db.detach(name);
        db.finishSteps().forEach(this::note);
        held.remove(node);
    }

    /** What the host's ledger would keep. */
    private void note(Step step) {
        if (step.kind().side() == StepKind.Side.NODE) {
            marks.put(step.node().value(), step.call().window().mark());
        }
        if (step.call() instanceof Call.NodePublish call) {
            held.put(step.node().value(), call.holding());
        }
    }

    private void hold(Step step) {
        CallError error = new CallError(step.kind().callName(0), Code.ABORTED, "frozen", db.now);
        db.volume.failed(step, new StepFailure(StepFailure.Cause.NOT_SENT, error, 1, 0, 0, false, false, null), db.now);
    }

    private void backUp() {
        backup = db.stored();
    }

    private void restore() {
        db.restore(backup);
        db.pass(Duration.ofSeconds(1));
    }

    private boolean knows(String node) {
        return new NodeInputs(db.volume.memo()).knows(new NodeId(node), marks.get(node), null);
    }

    private List<String> report(String node, boolean mounted) {
        Holding holding = held.get(node);
        Map<String, AdoptRequest.Target> targets = Stream.ofNullable(holding)
                .flatMap(each -> each.attachments().stream())
                .collect(Collectors.toMap(
                        Holding.Use::uid,
                        use -> new AdoptRequest.Target(new Reply.Mounted("/data/" + use.name(), null, null), mounted)));
        AdoptRequest.HostReport report = new AdoptRequest.HostReport(
                node(node, mounted ? "boot-1" : "boot-2"), FREEZE, marks.get(node), holding, targets, null);
        db.volume.events(db.now).checkReport(report);
        List<RecoveryEntry> entries = db.volume.events(db.now).hostReported(report);
        db.volume.settle(db.now);
        return entries.stream()
                .map(entry -> Kebab.of(entry.kind()) + " " + entry.node())
                .toList();
    }

    private List<String> attachments() {
        return db.view().attachments().stream()
                .map(each -> each.spec().node() + " " + each.state())
                .toList();
    }

    private static NodeInfo node(String name) {
        return node(name, "boot-1");
    }

    private static NodeInfo node(String name, String boot) {
        return HandDrivenVolume.node(name, 1, "i-" + name, boot);
    }
}
