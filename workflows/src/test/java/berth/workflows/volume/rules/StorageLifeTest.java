package berth.workflows.volume.rules;

import static berth.workflows.step.StepKind.CONTROLLER_PUBLISH;
import static berth.workflows.step.StepKind.CREATE;
import static berth.workflows.step.StepKind.DELETE;
import static berth.workflows.step.StepKind.EXPAND;
import static berth.workflows.step.StepKind.NODE_EXPAND;
import static berth.workflows.step.StepKind.RELEASE_ID;
import static berth.workflows.step.StepKind.RESERVE_ID;
import static berth.workflows.step.StepKind.STAGE_AND_PUBLISH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.csi.Capacity;
import berth.model.csi.Code;
import berth.model.csi.Feature;
import berth.model.id.ExternalVolumeId;
import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.model.secret.Credentials;
import berth.model.secret.MountFlag;
import berth.model.secret.Sealed;
import berth.model.spec.VolumeSpec;
import berth.workflows.VolumeSamples;
import berth.workflows.activity.Step;
import berth.workflows.entity.Phase;
import berth.workflows.progress.WaitingFor;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.volume.view.AttachmentView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Creating, changing and deleting a volume. */
class StorageLifeTest {
    private static final VolumeSpec NEW = VolumeSamples.spec(null, null);

    @Test
    void aCreateWhoseAnswerWasLostIsReplayedUnderItsNameAndThenDeleted() {
        HandDrivenVolume db = new HandDrivenVolume(NEW, HandDrivenVolume.FULL);
        Step first = db.refuse(Code.DEADLINE_EXCEEDED);
        db.delete(true, false);
        db.pass(Duration.ofSeconds(1));
        List<Step> steps = db.finishSteps();
        assertThat(steps).extracting(Step::kind).containsExactly(CREATE, RESERVE_ID, DELETE, RELEASE_ID);
        assertThat(((Call.Create) steps.get(0).call()).name())
                .isEqualTo(((Call.Create) first.call()).name())
                .matches("db-[0-9a-f]{12}");
        assertThat(db.view().state()).isEqualTo(Phase.DELETED);
    }

    @Test
    void aRefusalThatCannotSeeTheStorageDoesNotHideWhatALostCreateMade() {
        HandDrivenVolume db = new HandDrivenVolume(NEW, HandDrivenVolume.FULL);
        db.refuse(Code.UNAVAILABLE);
        db.pass(Duration.ofSeconds(1));
        db.refuse(Code.UNAUTHENTICATED);
        assertThat(db.view().progress().reason()).contains("UNAUTHENTICATED", "being removed");
        db.pass(Duration.ofSeconds(2));
        assertThat(db.finish()).containsExactly(CREATE, RESERVE_ID, DELETE, RELEASE_ID);
    }

    @Test
    void aPutThatIsRepeatedWhileItsRefusalIsBeingUndoneGetsThatRefusal() {
        VolumeSpec typo = VolumeSamples.spec(VolumeSamples.EXTERNAL, null);
        HandDrivenVolume db = new HandDrivenVolume(typo, HandDrivenVolume.FULL);
        db.answer(Reply.Verdict.YES);
        db.refuse(Code.NOT_FOUND);
        assertThat(db.volume
                        .memo()
                        .storage()
                        .refusalSince(db.put(typo))
                        .orElseThrow()
                        .detail())
                .contains("NOT_FOUND");
    }

    @Test
    void dataUnderAChosenNameIsNeverDeletedForARefusal() {
        HandDrivenVolume db = new HandDrivenVolume(VolumeSamples.spec(null, "mine"), HandDrivenVolume.FULL);
        db.refuse(Code.DATA_LOSS);
        assertThat(db.finish()).isEmpty();
        assertThat(db.volume.memo().storage().refusalSince(0).orElseThrow().detail())
                .contains("may have a volume named mine");
    }

    @Test
    void aVolumeThatAnotherRecordHoldsIsNotDestroyedThroughThisOne() {
        HandDrivenVolume db = new HandDrivenVolume(VolumeSamples.spec(null, "mine"), HandDrivenVolume.FULL);
        db.answer(new Reply.Created(VolumeSamples.EXTERNAL, 0, Map.of(), List.of(), null, false));
        db.delete(true, false);
        db.answer(new Reply.Verdict(new Problem(ProblemCode.VOLUME_CONFLICT, "taken"), null));
        assertThat(db.finish()).isEmpty();
        assertThat(db.view().state()).isEqualTo(Phase.DELETED);
    }

    @Test
    void aDeleteThatTheDriverKeepsRefusingEndsOnlyByForce() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        db.delete(true, false);
        db.refuse(Code.FAILED_PRECONDITION);
        db.delete(false, false);
        assertThat(db.view().state()).isEqualTo(Phase.DELETING);
        db.delete(false, true);
        assertThat(db.finish()).containsExactly(RELEASE_ID);
        assertThat(db.view().warnings()).singleElement().asString().contains("vol-1");
    }

    @Test
    void theNodeHalfOfAGrowthWaitsForTheNextAttachWhichWaitsForIt() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        db.put(sized(db, 2 << 20));
        assertThat(db.finish()).containsExactly(EXPAND);
        assertThat(db.view().settled()).isTrue();
        db.attach("a", "n1");
        assertThat(db.answer(new Reply.Published(Map.of())).kind()).isEqualTo(CONTROLLER_PUBLISH);
        assertThat(db.answer(new Reply.Mounted("/target", null, null)).kind()).isEqualTo(STAGE_AND_PUBLISH);
        assertThat(db.view("a").state()).isEqualTo(AttachmentView.State.ATTACHING);
        assertThat(db.finish()).containsExactly(NODE_EXPAND);
        assertThat(db.view("a").path()).isEqualTo("/target");
    }

    @Test
    void aRefusedGrowthLeavesTheOldSizeAndIsNotHeldAgainstTheNextPut() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        VolumeSpec before = db.view().spec();
        long change = db.put(sized(db, 2 << 20));
        db.refuse(Code.OUT_OF_RANGE);
        assertThat(db.volume.memo().storage().refusalSince(change)).isPresent();
        assertThat(db.view().spec()).isEqualTo(before);
        assertThat(db.volume.memo().storage().refusalSince(db.put(before))).isEmpty();
    }

    @Test
    void aFileSystemThatCannotGrowFailsOneAttachAndLocksNobodyOut() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        db.put(sized(db, 2 << 20));
        db.finish();
        db.attach("a", "n1");
        db.answer(new Reply.Published(Map.of()));
        db.answer(new Reply.Mounted("/target", null, null));
        db.refuse(Code.INVALID_ARGUMENT);
        db.finish();
        assertThat(db.view("a").state()).isEqualTo(AttachmentView.State.FAILED);
        db.attach("a", "n1");
        assertThat(db.finish()).containsExactly(CONTROLLER_PUBLISH, STAGE_AND_PUBLISH);
    }

    @Test
    void changesThatCannotBeMadeAreRefusedByName() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        assertThatThrownBy(() -> db.put(sized(db, 1))).hasMessageContaining("cannot shrink");
        assertThatThrownBy(() -> db.put(VolumeSamples.spec(new ExternalVolumeId("vol-2"), null)))
                .hasMessageContaining("externalId");
        HandDrivenVolume offline = new HandDrivenVolume(db.view().spec(), Feature.EXPAND_VOLUME, Feature.OFFLINE);
        offline.finish();
        offline.attach("a", "n1");
        assertThatThrownBy(() -> offline.put(sized(offline, 2 << 20)))
                .hasMessageContaining("OFFLINE")
                .hasMessageContaining("attachment a");
        HandDrivenVolume fixed = new HandDrivenVolume(db.view().spec(), Feature.CREATE_DELETE_VOLUME);
        fixed.finish();
        assertThatThrownBy(() -> fixed.put(sized(fixed, 2 << 20))).hasMessageContaining("EXPAND_VOLUME");
    }

    @Test
    void maskedSecretsAreKeptAndAMaskWithNothingBehindItIsRefused() {
        VolumeSpec spec = VolumeSamples.spec(VolumeSamples.EXTERNAL, null);
        VolumeSpec stored = withSecret(spec, "key", new Sealed("v1:a"));
        HandDrivenVolume db = new HandDrivenVolume(stored, HandDrivenVolume.FULL);
        db.finish();
        db.put(withSecret(spec, "key", Sealed.MASKED));
        assertThat(db.view().spec()).isEqualTo(stored);
        assertThatThrownBy(() -> db.put(withSecret(spec, "other", Sealed.MASKED)))
                .hasMessageContaining("Give the value");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = "mine")
    void aVolumeThatFallsShortIsRemovedUnlessItHasAChosenName(String name) {
        HandDrivenVolume db = new HandDrivenVolume(VolumeSamples.spec(null, name), HandDrivenVolume.FULL);

        db.answer(new Reply.Created(VolumeSamples.EXTERNAL, 1, Map.of(), List.of(), "it is too small.", false));

        assertThat(db.finish().contains(DELETE)).isEqualTo(name == null);
        assertThat(db.view().state()).isEqualTo(Phase.DELETED);
        assertThat(db.volume.memo().storage().creationRefusal().orElseThrow().detail())
                .contains("vol-1", "too small");
    }

    @Test
    void aPutThatRepeatsARefusedGrowthOfTheFileSystemTriesItAgain() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        db.attach("a", "n1");
        db.finish();
        db.put(sized(db, 2 << 20));
        db.answer(new Reply.Expanded(0, true, null));
        db.refuse(Code.FAILED_PRECONDITION);

        db.put(sized(db, 2 << 20));

        assertThat(db.view().settled()).isFalse();
        assertThat(db.finish()).containsExactly(NODE_EXPAND);
    }

    @Test
    void aModificationWaitsUntilALostOneWithOtherValuesCannotLand() {
        HandDrivenVolume db = HandDrivenVolume.ready();
        VolumeSpec spec = db.view().spec();
        Consumer<String> setIops =
                iops -> db.put(spec.with(Map.of("iops", iops), spec.mount(), spec.capacity(), spec.credentials()));
        setIops.accept("100");
        db.finish();
        setIops.accept("9000");
        Step lost = db.next().orElseThrow();
        db.volume.failed(lost, StepFailure.unreported(StepFailure.Cause.LOST, lost.kind(), "lost", db.now), db.now);

        setIops.accept("100");

        assertThat(db.finish()).isEmpty();
        assertThat(db.view().progress().waitingFor()).isEqualTo(WaitingFor.EARLIER_CALL);
        db.now = lost.call().window().quietAt(StepKind.Side.CONTROLLER);
        assertThat(((Call.Modify) db.next().orElseThrow().call()).mutableParameters())
                .containsEntry("iops", "100");
    }

    private static VolumeSpec withSecret(VolumeSpec spec, String key, Sealed value) {
        return spec.with(
                Map.of(),
                spec.mount().withFlags(List.of(new MountFlag("password=***", value))),
                spec.capacity(),
                new Credentials(null, Map.of(key, value)));
    }

    private static VolumeSpec sized(HandDrivenVolume db, long bytes) {
        VolumeSpec spec = db.view().spec();
        return spec.with(Map.of(), spec.mount(), new Capacity(bytes, 0), spec.credentials());
    }
}
