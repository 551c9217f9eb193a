package berth.workflows.step;

import berth.model.id.NodeId;
import berth.model.id.PluginName;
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

    /** For the web UI, which shows it after the activity's type. */
    public String summary() {
        String where = node == null ? "plugin " + plugin : (kind.side() == StepKind.Side.NODE ? "on " : "for ") + node;
        return round > 1 ? where + ", round " + round : where;
    }

    @Override
    public String toString() {
        return kind.activityType() + " " + summary();
    }
}
