package berth.api.service.cluster;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.ChangeTarget;
import berth.api.service.lookup.EntityLookup;
import berth.model.csi.Feature;
import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.model.problem.Refusal;
import berth.model.report.StorageInventory;
import berth.model.text.Kebab;
import berth.temporal.EntityClient;
import berth.temporal.Freezes;
import berth.temporal.SharedReads;
import berth.temporal.StoredEntity;
import berth.temporal.Threads;
import berth.workflows.activity.PluginRef;
import berth.workflows.entity.Entity;
import berth.workflows.freeze.FreezeWorkflow;
import berth.workflows.freeze.rules.FreezeState;
import berth.workflows.inquiry.Inquiries;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.Attributes;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.step.TaskQueues;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.plan.Conflicts;
import berth.workflows.volume.state.VolumeState;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A cluster's state, its freeze and thaw by hand, and the report of a recovery. */
public final class FreezeOperations {

    private static final Duration LONGEST_INVENTORY = Duration.ofMinutes(5);

    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ChangeSender sender;
    private final SharedReads shared = new SharedReads();

    /** {@code freeze} is the last one, if Temporal still has any. */
    public record RecoveryView(@Nullable FreezeState freeze, List<StorageInventory> storage) {}

    public FreezeOperations(EntityClient entities, EntityLookup lookup, ChangeSender sender) {
        this.entities = entities;
        this.lookup = lookup;
        this.sender = sender;
    }

    public Optional<FreezeState> freezeOf(ClusterId cluster) {
        return entities.freezes().current(cluster);
    }

    public ClusterView get(ClusterId cluster) {
        return shared.read(cluster, () -> read(cluster));
    }

    private ClusterView read(ClusterId cluster) {
        lookup.requireCluster(cluster);
        return new ClusterView(
                cluster,
                freezeOf(cluster).orElse(null),
                count(VolumeWorkflow.TYPE, cluster),
                count(SnapshotWorkflow.TYPE, cluster),
                count(NodeWorkflow.TYPE, cluster),
                conflicts(cluster));
    }

    /** Answers once every API and worker heeds the freeze. */
    public CompletableFuture<ChangeResult<ClusterView>> freeze(ChangeContext change) {
        return sender.background(() -> {
            lookup.requireCluster(change.cluster());
            entities.freezes()
                    .freeze(
                            change.cluster(),
                            FreezeState.Cause.BY_HAND,
                            "It was frozen by " + change.stamp().by() + ".");
            Threads.pause(Freezes.NOTICE);
            return new ChangeResult<>(get(change.cluster()), true);
        });
    }

    public CompletableFuture<ChangeResult<ClusterView>> thaw(ChangeContext change) {
        String workflowId = WorkflowIds.freeze(change.cluster());
        return sender.submit(change, ChangeTarget.of(workflowId), () -> {
            if (freezeOf(change.cluster()).isPresent()) {
                sender.command(
                        workflowId,
                        () -> entities.running(FreezeWorkflow.class, workflowId).thaw(change.stamp()));
            }
            ClusterView cluster = get(change.cluster());
            return CompletableFuture.completedFuture(new ChangeResult<>(cluster, cluster.freeze() == null));
        });
    }

    public RecoveryView recovery(ClusterId cluster) {
        lookup.requireCluster(cluster);
        return new RecoveryView(
                entities.freezes().last(cluster).map(StoredEntity::state).orElse(null),
                entities.all(Attributes.living(PluginWorkflow.TYPE, cluster), PluginState.class).stream()
                        .map(listed -> entities.read(listed.workflowId(), PluginState.class)
                                .orElse(listed)
                                .state())
                        .sorted(Comparator.comparing(PluginState::name))
                        .map(this::inventory)
                        .toList());
    }

    private StorageInventory inventory(PluginState plugin) {
        if (!plugin.info().has(Feature.LIST_VOLUMES)) {
            return StorageInventory.unread(
                    plugin.name(),
                    "It was not compared: "
                            + (plugin.info().known() ? "it lacks LIST_VOLUMES." : "its controller has not answered."));
        }
        if (!entities.liveness(plugin.cluster()).alive(TaskQueues.controller(plugin.cluster(), plugin.name()))) {
            return StorageInventory.unread(
                    plugin.name(), "It was not compared: no cluster worker serves its controller.");
        }
        PluginRef subject = new PluginRef(plugin.cluster(), plugin.name(), LONGEST_INVENTORY);
        try {
            return lookup.inquire(Inquiries.Inventory.class, subject, inventory -> inventory.ask(subject));
        } catch (Refusal unanswered) {
            return StorageInventory.unread(plugin.name(), "It was not compared: " + unanswered.getMessage());
        }
    }

    private long count(String type, ClusterId cluster) {
        // A run that has yet to get its first request has no state.
        return entities.count("WorkflowType = '%s' AND %s AND %s AND %s IS NOT NULL"
                .formatted(
                        type,
                        Attributes.is(Attributes.CLUSTER, cluster),
                        Attributes.RUNNING,
                        Attributes.STATE.getName()));
    }

    /** A volume in conflict counts as stuck. */
    private Map<VolumeId, String> conflicts(ClusterId cluster) {
        String stuck = Attributes.living(VolumeWorkflow.TYPE, cluster) + " AND " + Attributes.STATE.getName() + " = '"
                + Kebab.of(Entity.Status.STUCK) + "'";
        Map<VolumeId, String> conflicts = new TreeMap<>();
        for (StoredEntity<VolumeState> listed : entities.all(stuck, VolumeState.class)) {
            VolumeState volume = listed.state();
            volume.attachments().stream()
                    .flatMap(each -> Conflicts.describe(volume, each).stream())
                    .findFirst()
                    .ifPresent(why -> conflicts.put(volume.id(), why));
        }
        return conflicts;
    }
}
