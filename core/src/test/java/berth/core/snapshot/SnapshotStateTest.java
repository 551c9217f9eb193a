package berth.core.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import berth.core.Stamp;
import berth.core.csi.Code;
import berth.core.csi.CsiRpc;
import berth.core.csi.Feature;
import berth.core.csi.RetryTable;
import berth.core.id.ExternalSnapshotId;
import berth.core.id.SnapshotName;
import berth.core.secret.Credentials;
import berth.core.step.Call;
import berth.core.step.CallError;
import berth.core.step.Reply;
import berth.core.step.Step;
import berth.core.step.StepFailure;
import berth.core.step.StepKind;
import berth.core.step.WaitingFor;
import berth.core.view.Observation;
import berth.core.view.Phase;
import berth.core.volume.Samples;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SnapshotStateTest {
    private final SnapshotState snapshot = new SnapshotState(new SnapshotRequest(
            Samples.CLUSTER,
            new SnapshotName("nightly"),
            "uid",
            Samples.DB,
            Samples.PLUGIN,
            Samples.EXTERNAL,
            Map.of(),
            Credentials.NONE,
            Samples.surroundings(Feature.CREATE_DELETE_SNAPSHOT),
            new Stamp("test", Samples.START)));
    private Instant now = Samples.START;

    @Test
    void itIsAskedForUnchangedUntilItIsReady() {
        Call.CreateSnapshot first = (Call.CreateSnapshot) answer(false).call();
        assertThat(snapshot.view(Observation.at(now)).progress().waitingFor()).isEqualTo(WaitingFor.CREATION);
        assertThat(((Call.CreateSnapshot) answer(true).call()).name()).isEqualTo(first.name());
        assertThat(next()).isEmpty();
        assertThat(snapshot.view(Observation.at(now)).state()).isEqualTo(Phase.READY);
    }

    @Test
    void oneThatFailsAfterItWasCutIsDeleted() {
        answer(false);
        refuse(Code.NOT_FOUND);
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
                        null),
                now);
    }

    private Optional<Step> next() {
        now = now.plusSeconds(60);
        snapshot.settle(now);
        return snapshot.begin(now);
    }
}
