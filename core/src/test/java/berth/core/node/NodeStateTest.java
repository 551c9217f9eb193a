package berth.core.node;

import static org.assertj.core.api.Assertions.assertThat;

import berth.core.entity.Notice;
import berth.core.id.AttachmentName;
import berth.core.id.NodeId;
import berth.core.id.VolumeId;
import berth.core.secret.Credentials;
import berth.core.step.MountOptions;
import berth.core.step.Reply;
import berth.core.step.Site;
import berth.core.step.Step;
import berth.core.step.StepKind;
import berth.core.view.Observation;
import berth.core.volume.Samples;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NodeStateTest {
    private static final Instant NOW = Samples.START;

    private final NodeState node = new NodeState(Samples.CLUSTER, new NodeId("n1"));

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
        long before = node.infoFor(Samples.PLUGIN).version();
        node.drain(true, NOW);
        node.takeNotices();
        node.claimed(new NodeClaim(Samples.DB, Samples.PLUGIN, 1, before, NodeClaim.Slot.NONE));
        assertThat(node.takeNotices())
                .singleElement()
                .matches(notice -> ((Notice.TellVolume) notice).news().info().standing() == NodeInfo.Standing.DRAINING);
    }

    @Test
    void aDebtIsPaidWhenTheWorkerReturnsAndTheFenceStaysUntilItIsLifted() {
        claim("db", NodeClaim.Slot.NONE);
        node.fence(NOW);
        Site site = new Site(Samples.DB, Samples.EXTERNAL, "/data", null, true, MountOptions.NONE, Credentials.NONE);
        node.owe(new Debt(Samples.PLUGIN, site, List.of(new AttachmentName("a")), false, Samples.RPC_TIMEOUT, null));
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
        assertThat(node.takeNotices())
                .as("its controller may refuse to detach what is mounted")
                .contains(new Notice.DebtPaid(Samples.DB));
        node.left(Samples.DB, false);
        node.settle(NOW);
        assertThat(node.fenced()).isTrue();
        node.liftFence(NOW);
        node.settle(NOW);
        assertThat(node.fenced()).isFalse();
    }

    private static NodeReport reportAt(Instant presentSince) {
        return new NodeReport(
                "worker", "/data", "boot", presentSince, Map.of(Samples.PLUGIN, Samples.nodePlugin("i-1", 2)));
    }

    private void claim(String volume, NodeClaim.Slot slot) {
        node.claimed(new NodeClaim(
                new VolumeId(volume),
                Samples.PLUGIN,
                1,
                node.infoFor(Samples.PLUGIN).version(),
                slot));
    }

    private List<String> granted() {
        node.takeNotices();
        node.settle(NOW);
        return node.takeNotices().stream()
                .map(notice -> ((Notice.TellVolume) notice).volume().value())
                .toList();
    }
}
