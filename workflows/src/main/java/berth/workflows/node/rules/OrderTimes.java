package berth.workflows.node.rules;

import berth.model.text.Times;
import berth.workflows.info.NodeInfo;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When each order was last given. A freeze holds what was ordered before it. */
public final class OrderTimes {
    private @Nullable Instant drain;
    private @Nullable Instant fence;
    private @Nullable Instant unfence;

    public void drained(Instant at) {
        drain = at;
    }

    public void fenced(Instant at) {
        fence = at;
    }

    public void unfenced(Instant at) {
        unfence = at;
    }

    public boolean fencedSince(Instant time) {
        return fence != null && !fence.isBefore(time);
    }

    boolean drainedSince(Instant time) {
        return drain != null && !drain.isBefore(time);
    }

    @Nullable
    Instant of(NodeInfo.Standing standing) {
        return switch (standing) {
            case OPEN -> null;
            case DRAINING -> drain;
            case FENCED -> fence;
        };
    }

    @Nullable
    Instant ofCleanups() {
        return unfence == null ? fence : Times.latest(fence, unfence);
    }
}
