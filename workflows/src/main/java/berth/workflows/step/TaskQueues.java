package berth.workflows.step;

import berth.model.id.ClusterId;
import berth.model.id.Id;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.text.Names;

/** Task queue names. Each plugin on each host has its own, so that one that hangs starves no other. */
public final class TaskQueues {
    // SQL stores keep a queue's name in 255 bytes.
    private static final int LONGEST_PART = 64;

    private TaskQueues() {}

    public static String cluster(ClusterId cluster) {
        return "berth/" + part(cluster);
    }

    public static String controller(ClusterId cluster, PluginName plugin) {
        return cluster(cluster) + "/controller/" + part(plugin);
    }

    /** For what the node's worker answers without a plugin. */
    public static String host(ClusterId cluster, NodeId node) {
        return cluster(cluster) + "/node/" + part(node);
    }

    public static String nodePlugin(ClusterId cluster, NodeId node, PluginName plugin) {
        return host(cluster, node) + "/" + part(plugin);
    }

    /** No task goes there. It only names a node's readings among the workers' heartbeats. */
    public static String usage(ClusterId cluster, NodeId node) {
        return usage(cluster) + part(node);
    }

    public static String usage(ClusterId cluster) {
        return "berth-usage/" + part(cluster) + "/";
    }

    public static String of(ClusterId cluster, Callee callee) {
        if (callee.host() != null) {
            return nodePlugin(cluster, callee.host(), callee.plugin());
        }
        return callee.side() == StepKind.Side.CLUSTER ? cluster(cluster) : controller(cluster, callee.plugin());
    }

    private static String part(Id id) {
        return Names.shorten(id.value(), LONGEST_PART);
    }
}
