package berth.activities.cluster;

import berth.activities.call.ActivityHeartbeat;
import berth.model.csi.Feature;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.temporal.CompleteListing;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.workflows.activity.FreezeActivities;
import berth.workflows.activity.PluginRef;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeState;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the nodes and the storage that a freeze has yet to hear from. */
public final class AwaitedNodes implements FreezeActivities {
    private final EntityClient entities;

    public AwaitedNodes(EntityClient entities) {
        this.entities = entities;
    }

    @Override
    public Awaited awaited(ClusterId cluster, Instant since, Set<NodeId> reported) {
        return ActivityHeartbeat.during(() -> {
            Set<String> ids = new TreeSet<>();
            new CompleteListing(entities, cluster, NodeWorkflow.TYPE).forEach(ids::add);
            reported.forEach(node -> ids.remove(WorkflowIds.node(cluster, node)));
            List<String> nodes = ids.stream()
                    .flatMap(id -> entities.living(id, NodeState.class).stream())
                    .map(StoredEntity::state)
                    .filter(node -> node.starting() || node.report().isPresent())
                    .filter(node -> !node.fenced() || !node.ordered().fencedSince(since))
                    .map(AwaitedNodes::describe)
                    .toList();
            return new Awaited(nodes, nodes.isEmpty() ? listable(cluster) : List.of());
        });
    }

    private List<PluginRef> listable(ClusterId cluster) {
        Duration rpcTimeout = entities.settings(cluster).rpcTimeout();
        return entities.all(Attributes.living(PluginWorkflow.TYPE, cluster), PluginState.class).stream()
                .map(listed -> entities.read(listed.workflowId(), PluginState.class)
                        .orElse(listed)
                        .state())
                .filter(plugin -> plugin.info().has(Feature.LIST_VOLUMES)
                        && !plugin.info().settingsOrDefaults().nodeLocal())
                .map(plugin -> plugin.forListing(rpcTimeout))
                .toList();
    }

    private static String describe(NodeState node) {
        boolean old = node.report().filter(report -> !report.checksMounts()).isPresent();
        return (old
                        ? "Node %s runs berth 0.1.0, which cannot report: upgrade its worker, or fence it if its host is off."
                        : "Node %s has yet to report: start its worker, or fence it if its host is off.")
                .formatted(node.name());
    }
}
