package berth.workflows;

import berth.workflows.entity.EntityState;
import berth.workflows.message.Message;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Empties an entity's outbox, as its workflow would. */
public final class Outboxes {
    private Outboxes() {}

    public static List<Message> deliverAll(EntityState state) {
        List<Message> sent = new ArrayList<>();
        while (!state.outbox().isEmpty()) {
            state.outbox().takeDue(Instant.MAX, state.rules()).forEach((workflowId, batch) -> {
                sent.addAll(batch);
                state.outbox().done(workflowId);
            });
        }
        return sent;
    }
}
