package berth.workflows.entity;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.workflows.Outboxes;
import berth.workflows.VolumeSamples;
import berth.workflows.cluster.rules.ClusterState;
import berth.workflows.message.Message;
import berth.workflows.protocol.Payloads;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OutboxTest {
    private static final Instant NOW = VolumeSamples.START;
    private static final Message FIRST = new Message.LeaveNode(new NodeId("n1"), VolumeSamples.DB, false);
    private static final Message SECOND = new Message.LeaveNode(new NodeId("n1"), new VolumeId("other"), false);
    private static final String NODE = FIRST.workflowId(VolumeSamples.CLUSTER);

    private final ClusterState sender = new ClusterState(VolumeSamples.CLUSTER);
    private final Outbox outbox = sender.outbox();

    @BeforeEach
    void followTheLatestRules() {
        sender.follow(Rules.LATEST);
        sender.send(FIRST);
    }

    @Test
    void anAddresseeGetsOneMessageAtATimeInOrder() {
        sender.send(SECOND);

        assertThat(outbox.takeDue(NOW, sender.rules())).containsExactly(Map.entry(NODE, List.of(FIRST)));
        assertThat(outbox.takeDue(NOW, sender.rules())).isEmpty();
        outbox.done(NODE);
        assertThat(outbox.takeDue(NOW, sender.rules())).containsExactly(Map.entry(NODE, List.of(SECOND)));
    }

    @Test
    void aMessageToATerminatedWorkflowIsRetriedAndOutlivesTheRun() throws IOException {
        outbox.takeDue(NOW, sender.rules());
        outbox.failed(NODE, false, sender, NOW);

        Outbox stored = Payloads.JSON
                .readValue(Payloads.JSON.writeValueAsBytes(sender), ClusterState.class)
                .outbox();

        assertThat(stored.unreachable()).containsExactly(NODE);
        assertThat(stored.takeDue(NOW, sender.rules())).isEmpty();
        assertThat(stored.takeDue(stored.nextRetry(NOW).orElseThrow(), sender.rules()))
                .containsExactly(Map.entry(NODE, List.of(FIRST)));
    }

    @Test
    void repeatsDoNotPileUpBehindAFailingMessage() {
        for (int i = 0; i < 100; i++) {
            sender.send(SECOND);
        }

        assertThat(Outboxes.deliverAll(sender)).containsExactly(FIRST, SECOND);
    }

    @Test
    void aMessageToAWorkflowThatHasEndedIsDropped() {
        outbox.takeDue(NOW, sender.rules());
        outbox.failed(NODE, true, sender, NOW);

        assertThat(outbox.isEmpty()).isTrue();
    }

    @Test
    void theFirstRulesRetryNothing() {
        sender.follow(Rules.FIRST);
        outbox.takeDue(NOW, sender.rules());
        outbox.failed(NODE, false, sender, NOW);

        assertThat(outbox.isEmpty()).isTrue();
    }
}
