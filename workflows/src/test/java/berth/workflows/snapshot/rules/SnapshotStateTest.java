package berth.workflows.snapshot.rules;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.model.csi.CsiRpc;
import berth.model.csi.Feature;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.SnapshotName;
import berth.model.secret.Credentials;
import berth.workflows.VolumeSamples;
import berth.workflows.activity.Step;
import berth.workflows.entity.Phase;
import berth.workflows.entity.Rules;
import berth.workflows.message.Stamp;
import berth.workflows.progress.Observation;
import berth.workflows.progress.WaitingFor;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SnapshotStateTest {
    private final SnapshotState snapshot = new SnapshotState(new SnapshotRequest(
            VolumeSamples.CLUSTER,
            new SnapshotName("nightly"),
            "uid",
            VolumeSamples.DB,
            VolumeSamples.PLUGIN,
            VolumeSamples.EXTERNAL,
            null,
            Map.of(),
            Credentials.NONE,
            VolumeSamples.context(Feature.CREATE_DELETE_SNAPSHOT),
            new Stamp("test", VolumeSamples.START),
            null,
            null));
    private Instant now = VolumeSamples.START;

    @Test
    void itIsAskedForUnchangedUntilItIsReady() {
        Call.CreateSnapshot first = (Call.CreateSnapshot) answer(false).call();
        assertThat(snapshot.view(Observation.at(now)).progress().waitingFor()).isEqualTo(WaitingFor.CREATION);
        assertThat(((Call.CreateSnapshot) answer(true).call()).name()).isEqualTo(first.name());
        assertThat(next()).isEmpty();
        assertThat(snapshot.view(Observation.at(now)).state()).isEqualTo(Phase.READY);
    }

    @Test
    void oneThatWasCutIsDeletedOnlyOnRequest() {
        snapshot.follow(Rules.LATEST);
        answer(false);
        refuse(Code.UNAUTHENTICATED);

        assertThat(snapshot.view(Observation.at(now)).progress().lastError().code())
                .isEqualTo(Code.UNAUTHENTICATED);
        assertThat(answer(false).kind()).isEqualTo(StepKind.CREATE_SNAPSHOT);
        snapshot.askedToDelete(false, new Stamp("test", now), false);
        assertThat(next().orElseThrow().kind()).isEqualTo(StepKind.DELETE_SNAPSHOT);
    }

    @Test
    void lackOfRoomIsFollowedByOneReplayThatFindsTheLeftover() {
        refuse(Code.RESOURCE_EXHAUSTED);
        assertThat(answer(false).kind()).isEqualTo(StepKind.CREATE_SNAPSHOT);
        assertThat(next().orElseThrow().kind()).isEqualTo(StepKind.DELETE_SNAPSHOT);
    }

    @Test
    void orShowsThatThereIsNone() {
        refuse(Code.RESOURCE_EXHAUSTED);
        refuse(Code.RESOURCE_EXHAUSTED);
        assertThat(next()).isEmpty();
        assertThat(snapshot.ended()).isTrue();
        assertThat(snapshot.refusal().orElseThrow().detail()).contains("RESOURCE_EXHAUSTED");
    }

    private Step answer(boolean ready) {
        Step step = next().orElseThrow();
        snapshot.succeeded(step, new Reply.Snapshotted(new ExternalSnapshotId("snap-1"), 0, now, ready, false), now);
        return step;
    }

    private void refuse(Code code) {
        int touched = RetryTable.rule(CsiRpc.CREATE_SNAPSHOT, code).mayHaveActed() ? 1 : 0;
        snapshot.failed(
                next().orElseThrow(),
                new StepFailure(
                        StepFailure.Cause.ANSWERED,
                        new CallError("CreateSnapshot", code, "no", now),
                        1,
                        0,
                        touched,
                        false,
                        false,
                        null),
                now);
    }

    private Optional<Step> next() {
        now = now.plusSeconds(60);
        snapshot.settle(now);
        return snapshot.begin(now);
    }
}
