package berth.core.step;

import berth.core.id.NodeId;
import berth.core.id.PluginName;
import org.jspecify.annotations.Nullable;

/**
 * A unit of work, ready to be scheduled.
 *
 * @param node where it acts, if on or for a node
 * @param round counts from 1 while the same step keeps failing
 */
public record Step(
        StepKind kind, PluginName plugin, @Nullable NodeId node, int round, Call call) {
    public Callee callee() {
        return new Callee(kind.side(), plugin, node);
    }

    /** A line for the web UI. */
    public String summary() {
        return kind.activityType()
                + (node == null ? "" : (kind.side() == StepKind.Side.NODE ? " on " : " for ") + node)
                + (round > 1 ? ", round " + round : "");
    }
}
