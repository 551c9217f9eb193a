package berth.workflows.node.rules;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.model.secret.Credentials;
import berth.model.spec.MountOptions;
import berth.workflows.Outboxes;
import berth.workflows.VolumeSamples;
import berth.workflows.activity.Step;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.DeferredCleanup;
import berth.workflows.message.Message;
import berth.workflows.message.NodeClaim;
import berth.workflows.progress.Observation;
import berth.workflows.step.Reply;
import berth.workflows.step.StepKind;
import berth.workflows.step.VolumeOnNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NodeStateTest {
    private static final Instant NOW = VolumeSamples.START;

    private final NodeState node = new NodeState(VolumeSamples.CLUSTER, new NodeId("n1"));

    @BeforeEach
    void report() {
        node.reported(reportAt(NOW), NOW);
    }

    @Test
    void slotsAreGrantedInOrderAndCountWhatWasTakenBeforeTheLimitWasKnown() {
        claim("old", NodeClaim.Slot.HELD);
        List.of("b", "a", "c").forEach(volume -> claim(volume, NodeClaim.Slot.WANTED));
        assertThat(granted()).containsExactly("b");
        claim("b", NodeClaim.Slot.NONE);
        assertThat(granted()).containsExactly("a");
    }

    @Test
    void aClaimThatCrossedADrainIsAnswered() {
        long before = node.infoFor(VolumeSamples.PLUGIN).version();
        node.drain(true, NOW);
        Outboxes.deliverAll(node);
        node.claimed(new NodeClaim(VolumeSamples.DB, VolumeSamples.PLUGIN, 1, before, NodeClaim.Slot.NONE), NOW);
        assertThat(Outboxes.deliverAll(node))
                .singleElement()
                .matches(message ->
                        node.updateFor((Message.NodeChanged) message).info().standing() == NodeInfo.Standing.DRAINING);
    }

    @Test
    void aDeferredCleanupRunsWhenTheWorkerReturnsAndTheFenceStaysUntilItIsLifted() {
        claim("db", NodeClaim.Slot.NONE);
        node.askToFence(false, NOW);
        VolumeOnNode site = new VolumeOnNode(
                VolumeSamples.DB,
                VolumeSamples.EXTERNAL,
                "/data",
                null,
                true,
                MountOptions.NONE,
                Credentials.NONE,
                null);
        node.defer(new DeferredCleanup(
                VolumeSamples.PLUGIN, site, List.of(new AttachmentName("a")), false, VolumeSamples.RPC_TIMEOUT, null));
        assertThat(node.begin(NOW)).isEmpty();
        assertThat(node.view(false, Observation.at(NOW)).warnings())
                .singleElement()
                .asString()
                .contains("can still write");

        node.reported(reportAt(NOW.plusSeconds(60)), NOW);
        for (StepKind kind : List.of(StepKind.UNPUBLISH, StepKind.UNSTAGE)) {
            Step step = node.begin(NOW).orElseThrow();
            assertThat(step.kind()).isEqualTo(kind);
            node.succeeded(step, new Reply.Done(), NOW);
        }
        assertThat(Outboxes.deliverAll(node))
                .as("its controller may refuse to detach what is mounted")
                .contains(new Message.CleanupDone(VolumeSamples.DB));
        node.left(VolumeSamples.DB, false);
        node.settle(NOW);
        assertThat(node.fenced()).isTrue();
        node.liftFence(NOW);
        node.settle(NOW);
        assertThat(node.fenced()).isFalse();
    }

    @Test
    void aFenceAndADrainAreLiftedOnlyByAnAttachmentThatTheHostTookAfterThem() {
        Instant freeze = NOW.plusSeconds(100);
        node.ordered().fenced(NOW.plusSeconds(10));
        node.askToFence(false, NOW.plusSeconds(10));
        node.ordered().drained(NOW.plusSeconds(20));
        node.drain(true, NOW.plusSeconds(20));

        List<NodeInfo.Standing> standings = new ArrayList<>();
        for (Instant askedAt : Arrays.asList(null, NOW.plusSeconds(5), NOW.plusSeconds(15), NOW.plusSeconds(25))) {
            node.ledgerReported(new LedgerSummary(freeze, List.of(), askedAt), freeze);
            standings.add(node.infoFor(VolumeSamples.PLUGIN).standing());
        }

        assertThat(standings)
                .containsExactly(
                        NodeInfo.Standing.FENCED,
                        NodeInfo.Standing.FENCED,
                        NodeInfo.Standing.DRAINING,
                        NodeInfo.Standing.OPEN);
    }

    private static NodeReport reportAt(Instant presentSince) {
        return new NodeReport(
                "worker",
                "/data",
                "boot",
                presentSince,
                Map.of(VolumeSamples.PLUGIN, VolumeSamples.nodePlugin("i-1", 2)),
                true,
                List.of());
    }

    private void claim(String volume, NodeClaim.Slot slot) {
        node.claimed(
                new NodeClaim(
                        new VolumeId(volume),
                        VolumeSamples.PLUGIN,
                        1,
                        node.infoFor(VolumeSamples.PLUGIN).version(),
                        slot),
                NOW);
    }

    private List<String> granted() {
        Outboxes.deliverAll(node);
        node.settle(NOW);
        return Outboxes.deliverAll(node).stream()
                .map(message -> ((Message.NodeChanged) message).volume().value())
                .toList();
    }
}
