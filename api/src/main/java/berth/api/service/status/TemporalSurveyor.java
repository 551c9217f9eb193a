package berth.api.service.status;

import berth.api.service.cluster.NodeOperations;
import berth.api.service.cluster.PluginOperations;
import berth.api.service.lookup.EntityLookup;
import berth.api.service.lookup.StoredVolumes;
import berth.api.service.schedule.ScheduleOperations;
import berth.api.service.volume.SnapshotOperations;
import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.model.report.UsageReading;
import berth.temporal.EntityClient;
import berth.temporal.Liveness;
import berth.temporal.Parallel;
import berth.temporal.StoredEntity;
import berth.temporal.UsageBoard;
import berth.temporal.VolumeHistory;
import berth.workflows.effect.RetryState;
import berth.workflows.entity.Phase;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeState;
import berth.workflows.node.rules.NodeView;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.Attributes;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.snapshot.rules.SnapshotView;
import berth.workflows.step.TaskQueues;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.plan.Conflicts;
import berth.workflows.volume.state.VolumeState;
import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a cluster's status from Temporal. It needs no worker. */
public final class TemporalSurveyor implements Surveyor {
    private static final String UNSETTLED = " AND (" + Attributes.unsettled() + " OR ExecutionStatus = 'Terminated')";
    private static final int VOLUMES_PER_QUERY = 500;
    private static final int QUERIES_AT_ONCE = 4;
    private static final int EVENTS = 200;

    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ScheduleOperations schedules;

    public TemporalSurveyor(EntityClient entities, EntityLookup lookup, ScheduleOperations schedules) {
        this.entities = entities;
        this.lookup = lookup;
        this.schedules = schedules;
    }

    @Override
    public Survey survey(ClusterId cluster) {
        Instant began = Instant.now();
        lookup.requireCluster(cluster);
        var count = Parallel.begin(() -> entities.count(Attributes.living(VolumeWorkflow.TYPE, cluster)
                + " AND ExecutionStatus = 'Running' AND " + Attributes.STATE.getName() + " IS NOT NULL"));
        var unsettled = Parallel.begin(
                () -> entities.all(Attributes.living(VolumeWorkflow.TYPE, cluster) + UNSETTLED, VolumeState.class));
        var snapshots = Parallel.begin(() -> unreadySnapshots(cluster));
        var plugins =
                Parallel.begin(() -> entities.all(Attributes.living(PluginWorkflow.TYPE, cluster), PluginState.class));
        var timed = Parallel.begin(() -> schedules.all(cluster));
        var usage = Parallel.begin(() -> usage(cluster));
        var alive = Parallel.begin(() -> entities.liveness(cluster));
        List<StoredEntity<NodeState>> nodes =
                entities.all(Attributes.living(NodeWorkflow.TYPE, cluster), NodeState.class);
        List<Survey.Busy> volumes = busyVolumes(cluster, nodes, Parallel.await(unsettled));
        Liveness liveness = Parallel.await(alive);
        return new Survey(
                cluster,
                began,
                Parallel.await(count),
                entities.freezes()
                        .current(cluster)
                        .map(freeze -> new Survey.Frozen(freeze.reason(), freeze.since()))
                        .orElse(null),
                liveness.known() ? liveness.alive(TaskQueues.cluster(cluster)) : null,
                nodes.stream()
                        .filter(node -> node.state().report().isPresent())
                        .map(node -> NodeOperations.view(node, liveness))
                        .sorted(Comparator.comparing(NodeView::name))
                        .toList(),
                Parallel.await(plugins).stream()
                        .map(StoredEntity::state)
                        .sorted(Comparator.comparing(PluginState::name))
                        .map(plugin -> new Survey.Configured(
                                PluginOperations.view(plugin, liveness),
                                plugin.info().settingsOrDefaults()))
                        .toList(),
                Parallel.await(timed),
                volumes,
                Parallel.await(snapshots),
                Parallel.await(usage));
    }

    @Override
    public Map<VolumeId, UsageReading> usage(ClusterId cluster) {
        return UsageBoard.read(entities.client(), cluster);
    }

    @Override
    public List<Indexed> volumes(ClusterId cluster) {
        List<Indexed> found = new ArrayList<>();
        entities.scan(
                Attributes.living(VolumeWorkflow.TYPE, cluster),
                VolumeState.class,
                listed -> found.add(Indexed.of(StoredVolumes.view(listed))));
        return found;
    }

    @Override
    public List<SnapshotView> snapshots(ClusterId cluster) {
        List<SnapshotView> found = new ArrayList<>();
        entities.scan(
                Attributes.living(SnapshotWorkflow.TYPE, cluster),
                SnapshotState.class,
                listed -> SnapshotOperations.find(Optional.of(listed)).ifPresent(found::add));
        return found;
    }

    @Override
    public Detail volume(ClusterId cluster, VolumeId id) {
        StoredEntity<VolumeState> volume = entities.read(WorkflowIds.volume(cluster, id), VolumeState.class)
                .orElseGet(() -> lookup.volume(cluster, id));
        return new Detail(
                StoredVolumes.view(volume),
                CsiSequence.of(volume.state()),
                new VolumeHistory(entities, volume.workflowId(), volume.runId()).last(EVENTS));
    }

    private List<Survey.Busy> busyVolumes(
            ClusterId cluster, List<StoredEntity<NodeState>> nodes, List<StoredEntity<VolumeState>> unsettled) {
        Map<String, StoredEntity<VolumeState>> found = new TreeMap<>();
        unsettled.forEach(volume -> found.put(volume.workflowId(), volume));
        List<String> claimed = nodes.stream()
                .flatMap(node -> node.state().claims().stream())
                .map(claim -> WorkflowIds.volume(cluster, claim.volume()))
                .distinct()
                .filter(id -> !found.containsKey(id))
                .toList();
        Parallel.map(
                        Lists.partition(claimed, VOLUMES_PER_QUERY),
                        QUERIES_AT_ONCE,
                        ids -> entities.all(
                                Attributes.living(VolumeWorkflow.TYPE, cluster) + " AND WorkflowId IN ('"
                                        + String.join("', '", ids) + "')",
                                VolumeState.class))
                .forEach(part -> part.forEach(volume -> found.put(volume.workflowId(), volume)));
        return entities
                .withPendingCalls(
                        List.copyOf(found.values()),
                        VolumeState.class,
                        each -> each.running() && StoredVolumes.view(each).busy())
                .stream()
                .filter(each -> each.living() && each.state().phase() != Phase.DELETED)
                .map(TemporalSurveyor::busy)
                .toList();
    }

    private static Survey.Busy busy(StoredEntity<VolumeState> stored) {
        VolumeState volume = stored.state();
        return new Survey.Busy(
                StoredVolumes.view(stored),
                stored.terminatedAt(),
                volume.controllerEffects()
                        .flatMap(effect -> Stream.of(effect.retry(false), effect.retry(true)))
                        .filter(Objects::nonNull)
                        .map(RetryState::since)
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                volume.attachments().stream()
                        .flatMap(each -> Conflicts.describe(volume, each).stream())
                        .findFirst()
                        .orElse(null),
                volume.autoGrowth().warning(volume.storage()).orElse(null));
    }

    private List<Survey.Unready> unreadySnapshots(ClusterId cluster) {
        List<StoredEntity<SnapshotState>> listed =
                entities.all(Attributes.living(SnapshotWorkflow.TYPE, cluster) + UNSETTLED, SnapshotState.class);
        return entities.withPendingCalls(listed, SnapshotState.class, StoredEntity::running).stream()
                .flatMap(each ->
                        SnapshotOperations.find(Optional.of(each))
                                .map(view -> new Survey.Unready(view, each.terminatedAt()))
                                .stream())
                .toList();
    }
}
