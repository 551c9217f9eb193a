package berth.temporal;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.PluginName;
import berth.workflows.entity.EntityState;
import berth.workflows.info.NodeInfo;
import berth.workflows.info.NodePlugin;
import berth.workflows.message.NodeClaim;
import berth.workflows.message.OwnerClaim;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeReport;
import berth.workflows.node.rules.NodeState;
import berth.workflows.owner.OwnerWorkflow;
import berth.workflows.owner.rules.OwnerState;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.Attributes;
import berth.workflows.schedule.ScheduleWorkflow;
import berth.workflows.schedule.rules.ScheduleState;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.state.VolumeUsage;
import berth.workflows.volumeclass.ClassWorkflow;
import berth.workflows.volumeclass.rules.ClassState;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds a node's or an owner's workflow from the volumes, once a terminated run has left Temporal's retention. A
 * list supplies only the volumes' IDs, and each is then read directly.
 */
public final class LostWorkflows {
    /** How far a list may be behind. */
    public static final Duration LIST_LAG = Duration.ofSeconds(2);

    private final EntityClient entities;
    private final ClusterId cluster;

    public LostWorkflows(EntityClient entities, ClusterId cluster) {
        this.entities = entities;
        this.cluster = cluster;
    }

    /** It lists twice, since the first list can lag, or miss a volume that moves while it is paged. */
    public List<NodeClaim> claimsOn(NodeId node) {
        Set<String> ids = new TreeSet<>(listedOn(node));
        Threads.pause(LIST_LAG);
        ids.addAll(listedOn(node));
        return read(ids)
                .flatMap(volume -> volume.placementOn(node).map(NodePlacement::claim).stream())
                .toList();
    }

    /** For a node that has no workflow. Returns whether any volume uses it. */
    public boolean rebuildNode(NodeId node) {
        return rebuildNode(node, listedOn(node));
    }

    /** Returns whether it lacked any of its attachments. */
    public boolean rebuildOwner(OwnerName owner) {
        return rebuildOwner(owner, listed(volume -> owners(volume).anyMatch(owner::equals)));
    }

    /** Starts terminated workflows again before they can be lost, and rebuilds those that are. Returns what it did. */
    public List<String> repairAll() {
        List<String> repairs = new ArrayList<>();
        revive(NodeWorkflow.TYPE, NodeState.class, state -> null, repairs);
        revive(ClassWorkflow.TYPE, ClassState.class, state -> null, repairs);
        revive(ScheduleWorkflow.TYPE, ScheduleState.class, state -> null, repairs);
        restoreSchedules(repairs);
        revive(OwnerWorkflow.TYPE, OwnerState.class, state -> null, repairs);
        revive(PluginWorkflow.TYPE, PluginState.class, PluginState::name, repairs);
        revive(
                SnapshotWorkflow.TYPE,
                SnapshotState.class,
                state -> state.request().plugin(),
                repairs);
        SetMultimap<NodeId, String> byNode = TreeMultimap.create();
        SetMultimap<OwnerName, String> byOwner = TreeMultimap.create();
        SetMultimap<OwnerName, String> uids = TreeMultimap.create();
        entities.scan(Attributes.living(VolumeWorkflow.TYPE, cluster), VolumeState.class, volume -> {
            volume.state().placements().forEach(placement -> byNode.put(placement.node(), volume.workflowId()));
            for (Attachment each : volume.state().attachments()) {
                if (each.wanted() && each.spec().owner() != null) {
                    byOwner.put(each.spec().owner(), volume.workflowId());
                    uids.put(each.spec().owner(), each.uid());
                }
            }
        });
        byNode.asMap().forEach((node, ids) -> {
            if (entities.read(WorkflowIds.node(cluster, node), NodeState.class).isEmpty() && rebuildNode(node, ids)) {
                repairs.add("The workflow of node " + node + " was lost, and is rebuilt from its volumes.");
            }
        });
        byOwner.asMap().forEach((owner, ids) -> {
            if (!claimsOf(owner).stream().map(OwnerClaim::uid).toList().containsAll(uids.get(owner))
                    && rebuildOwner(owner, ids)) {
                repairs.add("The workflow of owner " + owner
                        + " was lost, and is rebuilt from its volumes, without its lease.");
            }
        });
        return repairs;
    }

    /** A Schedule that was deleted or paused in Temporal's web UI would end the snapshots without a word. */
    private void restoreSchedules(List<String> repairs) {
        for (StoredEntity<ScheduleState> listed :
                entities.all(Attributes.living(ScheduleWorkflow.TYPE, cluster), ScheduleState.class)) {
            ScheduleState schedule = listed.state();
            if (schedule.saved().isPresent()
                    && new TemporalSchedules(entities)
                            .timetable(cluster, schedule.name())
                            .isEmpty()
                    && TemporalCalls.ifRunning(
                            entities.running(ScheduleWorkflow.class, listed.workflowId())::retryNow)) {
                repairs.add("Schedule " + schedule.name() + " had no next run in Temporal, and is set again.");
            }
        }
    }

    /** The new workflow finds its claims by itself. It is not fenced, whatever the lost one was. */
    private boolean rebuildNode(NodeId node, Collection<String> volumeIds) {
        Map<PluginName, NodePlugin> plugins = new TreeMap<>();
        List<NodeInfo> known = new ArrayList<>();
        read(volumeIds).filter(volume -> new VolumeUsage(volume).usesNode(node)).forEach(volume -> {
            NodeInfo info = volume.placementOn(node).orElseThrow().info();
            known.add(info);
            Optional.ofNullable(info.plugin()).ifPresent(plugin -> plugins.put(volume.plugin(), plugin));
        });
        known.stream().max(Comparator.comparingLong(NodeInfo::version)).ifPresent(last -> {
            String workflowId = WorkflowIds.node(cluster, node);
            entities.start(NodeWorkflow.TYPE, workflowId, new NodeState(cluster, node), null);
            TemporalCalls.run(() -> entities.running(NodeWorkflow.class, workflowId)
                    .report(new NodeReport(
                            NodeReport.UNKNOWN_WORKER,
                            last.dataDir(),
                            last.bootId(),
                            last.presentSince(),
                            plugins,
                            last.checksMounts(),
                            List.of())));
        });
        return !known.isEmpty();
    }

    private boolean rebuildOwner(OwnerName owner, Collection<String> volumeIds) {
        String workflowId = WorkflowIds.owner(cluster, owner);
        // An owner records a claim before its attachment exists, so the volumes are read first.
        List<OwnerClaim> held = read(volumeIds)
                .flatMap(volume -> volume.attachments().stream()
                        .filter(each ->
                                each.wanted() && owner.equals(each.spec().owner()))
                        .map(each -> new OwnerClaim(each.uid(), volume.id(), each.name(), each.node())))
                .toList();
        List<OwnerClaim> known = claimsOf(owner);
        List<OwnerClaim> lost = held.stream()
                .filter(claim -> !known.contains(claim) && isWanted(claim))
                .toList();
        for (OwnerClaim claim : lost) {
            entities.ensureRunning(
                    OwnerWorkflow.TYPE, workflowId, OwnerState.class, new OwnerState(cluster, owner), null);
            TemporalCalls.run(() -> entities.running(OwnerWorkflow.class, workflowId)
                    .claim(claim, new Stamp("a rebuild", Instant.now())));
        }
        return !lost.isEmpty();
    }

    private List<OwnerClaim> claimsOf(OwnerName owner) {
        return entities.read(WorkflowIds.owner(cluster, owner), OwnerState.class)
                .map(found -> found.state().view().attachments())
                .orElse(List.of());
    }

    /** Read again, since it may have been detached, and left its owner, after the first read. */
    private boolean isWanted(OwnerClaim claim) {
        return read(List.of(WorkflowIds.volume(cluster, claim.volume())))
                .anyMatch(volume ->
                        volume.withUid(claim.uid()).filter(Attachment::wanted).isPresent());
    }

    private <T extends EntityState> void revive(
            String type, Class<T> state, Function<T, @Nullable PluginName> plugin, List<String> repairs) {
        for (StoredEntity<T> listed :
                entities.all(Attributes.living(type, cluster) + " AND ExecutionStatus = 'Terminated'", state)) {
            entities.read(listed.workflowId(), state)
                    .filter(StoredEntity::terminated)
                    .ifPresent(stored -> {
                        entities.reviveIfTerminated(type, stored, plugin.apply(stored.state()));
                        repairs.add("Workflow " + stored.workflowId() + " was terminated, and is started again.");
                    });
        }
    }

    /** Nodes that start together share one list. */
    private Set<String> listedOn(NodeId node) {
        return entities.shared()
                .read(List.of("placements", cluster), () -> {
                    SetMultimap<NodeId, String> byNode = TreeMultimap.create();
                    entities.scan(
                            Attributes.living(VolumeWorkflow.TYPE, cluster),
                            VolumeState.class,
                            volume -> volume.state()
                                    .placements()
                                    .forEach(placement -> byNode.put(placement.node(), volume.workflowId())));
                    return ImmutableSetMultimap.copyOf(byNode);
                })
                .get(node);
    }

    private Set<String> listed(Predicate<VolumeState> wanted) {
        Set<String> ids = new TreeSet<>();
        entities.scan(Attributes.living(VolumeWorkflow.TYPE, cluster), VolumeState.class, volume -> {
            if (wanted.test(volume.state())) {
                ids.add(volume.workflowId());
            }
        });
        return ids;
    }

    private Stream<VolumeState> read(Collection<String> ids) {
        return ids.stream()
                .flatMap(id -> entities.living(id, VolumeState.class).stream())
                .map(StoredEntity::state);
    }

    private static Stream<OwnerName> owners(VolumeState volume) {
        return volume.attachments().stream()
                .flatMap(each -> Stream.ofNullable(each.spec().owner()));
    }
}
