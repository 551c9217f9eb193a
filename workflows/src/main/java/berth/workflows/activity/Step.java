package berth.workflows.activity;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.workflows.step.Call;
import berth.workflows.step.Callee;
import berth.workflows.step.Reply;
import berth.workflows.step.StepKind;
import berth.workflows.step.TaskQueues;
import io.temporal.activity.ActivityOptions;
import io.temporal.workflow.Promise;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A unit of work, ready to be scheduled.
 *
 * @param plugin absent for a step that concerns none
 * @param node where it acts, if on or for a node
 * @param home the node that runs it, if it is a controller's step for a node-local volume
 * @param round counts from 1 while the same step keeps failing
 * @param activity schedules it; see {@link ActivityLink}
 */
public record Step(
        StepKind kind,
        @Nullable PluginName plugin,
        @Nullable NodeId node,
        @Nullable NodeId home,
        int round,
        Call call,
        Function<ActivityOptions, Promise<? extends Reply>> activity) {
    public String queue(ClusterId cluster) {
        return plugin == null
                ? TaskQueues.cluster(cluster)
                : TaskQueues.of(cluster, Callee.of(kind.side(), plugin, node, home));
    }

    public Step homedOn(@Nullable NodeId host) {
        return new Step(kind, plugin, node, host, round, call, activity);
    }

    /** For the web UI, which shows it after the activity's type. */
    public String summary() {
        String subject = plugin == null ? "in the cluster" : "plugin " + plugin;
        String where = node == null ? subject : (kind.side() == StepKind.Side.NODE ? "on " : "for ") + node;
        return round > 1 ? where + ", round " + round : where;
    }

    @Override
    public String toString() {
        return kind.activityType() + " " + summary();
    }
}
