package berth.workflows.node.rules;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.model.id.NodeId;
import berth.workflows.Outboxes;
import berth.workflows.VolumeSamples;
import berth.workflows.activity.Step;
import berth.workflows.entity.Rules;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.FoundClaims;
import berth.workflows.message.Message;
import berth.workflows.message.NodeClaim;
import berth.workflows.progress.Observation;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fences, drains and deletions under the latest rules, when commands fail and workflows have been lost. */
class NodeOrdersTest {
    private static final Instant NOW = VolumeSamples.START;
    private static final NodeClaim CLAIM =
            new NodeClaim(VolumeSamples.DB, VolumeSamples.PLUGIN, 1, 0, NodeClaim.Slot.NONE);

    private final NodeState node = new NodeState(VolumeSamples.CLUSTER, new NodeId("n1"));
    private Step search;

    @BeforeEach
    void start() {
        node.follow(Rules.LATEST);
        report("worker", "boot-1", NOW);
        search = node.begin(NOW).orElseThrow();
    }

    @Test
    void aDrainWaitsForTheVolumesThatClaimedAnEarlierWorkflow() {
        node.drain(true, NOW);
        assertThat(view().settled()).isFalse();

        find(CLAIM);

        assertThat(view().progress().reason()).contains("yet to leave", "db");
        assertThat(Outboxes.deliverAll(node)).contains(new Message.NodeChanged(VolumeSamples.DB, VolumeSamples.PLUGIN));
    }

    @Test
    void aRepeatedOrderSendsNoSignal() {
        find(CLAIM);
        node.drain(true, NOW);
        Outboxes.deliverAll(node);

        node.drain(true, NOW);

        assertThat(Outboxes.deliverAll(node)).isEmpty();
    }

    @Test
    void aVolumeThatLeftDuringTheSearchIsNotTakenBack() {
        node.left(VolumeSamples.DB, false);
        find(CLAIM);

        assertThat(node.claims()).isEmpty();
    }

    @Test
    void aFenceReleasesNothingUntilItsCommandSucceeds() {
        find(CLAIM);
        node.askToFence(false, NOW);
        CallError error = new CallError("RunFenceCommand", Code.INTERNAL, "it exited with 73", NOW);
        node.failed(
                node.begin(NOW).orElseThrow(),
                new StepFailure(StepFailure.Cause.ANSWERED, error, 1, 0, 0, false, false, null),
                NOW);

        assertThat(standing()).isEqualTo(NodeInfo.Standing.OPEN);
        assertThat(view().progress().reason()).contains("exited with 73");
        assertThat(node.begin(NOW)).isEmpty();

        Instant later = node.nextWake(NOW).orElseThrow();
        node.succeeded(node.begin(later).orElseThrow(), new Reply.Fenced(true), later);
        assertThat(standing()).isEqualTo(NodeInfo.Standing.FENCED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theWorkersReturnCallsOffAFenceUnlessItWasForced(boolean force) {
        find();
        node.askToFence(force, NOW);
        Step command = node.begin(NOW).orElseThrow();

        report("worker", "boot-1", NOW.plusSeconds(1));

        assertThat(node.stillWants(command)).isEqualTo(force);
        node.succeeded(command, new Reply.Fenced(true), NOW);
        assertThat(node.fenced()).isEqualTo(force);
    }

    @Test
    void aDeletedNodeKeepsItsFenceForAVolumeThatIsRecoveredLater() {
        find(CLAIM);
        node.askToFence(true, NOW);
        node.succeeded(node.begin(NOW).orElseThrow(), new Reply.Fenced(false), NOW);
        node.retire(NOW);
        node.undeliverable(new Message.NodeChanged(VolumeSamples.DB, VolumeSamples.PLUGIN), false, NOW);

        assertThat(view().state()).isEqualTo(NodeView.State.DELETED);
        assertThat(view().settled()).isTrue();
        assertThat(node.ended()).isFalse();

        node.claimed(CLAIM, NOW);
        assertThat(standing()).isEqualTo(NodeInfo.Standing.FENCED);
        node.left(VolumeSamples.DB, false);
        assertThat(node.ended()).isTrue();
    }

    @Test
    void onlyAnotherDataFolderInAnotherBootIsAnotherHost() {
        report("worker", "boot-2", NOW);
        report("new folder", "boot-2", NOW);
        assertThat(node.infoFor(VolumeSamples.PLUGIN).replacedBoots()).isEmpty();

        report("other host", "boot-3", NOW);
        assertThat(node.infoFor(VolumeSamples.PLUGIN).replacedBoots()).containsExactly("boot-2");

        report("new folder", "boot-4", NOW);
        assertThat(node.infoFor(VolumeSamples.PLUGIN).replacedBoots()).containsExactly("boot-3");
    }

    @Test
    void aClashIsShownForTenMinutesAfterItsEnd() {
        node.clashed("A second worker", NOW);

        assertThat(node.view(true, Observation.at(NOW.plusSeconds(600))).warnings())
                .containsExactly("A second worker");
        assertThat(node.view(true, Observation.at(NOW.plusSeconds(720))).warnings())
                .isEmpty();
    }

    private void report(String worker, String boot, Instant since) {
        node.reported(
                new NodeReport(
                        worker,
                        "/data",
                        boot,
                        since,
                        Map.of(VolumeSamples.PLUGIN, VolumeSamples.nodePlugin("i-1", 0)),
                        true,
                        List.of()),
                NOW);
    }

    private void find(NodeClaim... claims) {
        node.succeeded(search, new FoundClaims(List.of(claims)), NOW);
    }

    private NodeInfo.Standing standing() {
        return node.infoFor(VolumeSamples.PLUGIN).standing();
    }

    private NodeView view() {
        node.settle(NOW);
        return node.view(true, Observation.at(NOW));
    }
}
