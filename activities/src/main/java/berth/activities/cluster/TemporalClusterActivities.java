package berth.activities.cluster;

import berth.activities.call.ActivityHeartbeat;
import berth.model.csi.Feature;
import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.model.report.AuditReport;
import berth.temporal.EntityClient;
import berth.temporal.LostWorkflows;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.Threads;
import berth.workflows.activity.ClusterActivities;
import berth.workflows.activity.PluginRef;
import berth.workflows.activity.StorageActivities;
import berth.workflows.info.Announcement;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.ClaimCheck;
import berth.workflows.message.FoundClaims;
import berth.workflows.message.OwnerClaim;
import berth.workflows.message.RevertCall;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeState;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.ControllerListener;
import berth.workflows.protocol.Retriable;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.request.Drift;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.view.VolumeViews;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The activities that need a Temporal client: external ID locks, lists of workflows, and the audit. */
public final class TemporalClusterActivities implements ClusterActivities {
    /** How long an audit waits for its repairs, so that it can say whether they worked. */
    private static final Duration REPAIR_WAIT = Duration.ofSeconds(10);

    private final EntityClient entities;
    private final ExternalIdLocks externalIds;

    public TemporalClusterActivities(EntityClient entities) {
        this.entities = entities;
        this.externalIds = new ExternalIdLocks(entities);
    }

    @Override
    public Reply.Verdict reserve(Call.Reservation call) {
        return ActivityHeartbeat.during(() -> externalIds.reserve(call));
    }

    @Override
    public Reply.Done release(Call.Reservation call) {
        return ActivityHeartbeat.during(() -> {
            externalIds.release(call);
            return new Reply.Done();
        });
    }

    @Override
    public FoundClaims findClaims(Call.AboutNode call) {
        return ActivityHeartbeat.during(
                () -> new FoundClaims(new LostWorkflows(entities, call.cluster()).claimsOn(call.node())));
    }

    @Override
    public Reply.Frozen checkFreeze(Call.AboutCluster call) {
        return ActivityHeartbeat.during(() ->
                new Reply.Frozen(entities.freezes().current(call.cluster()).isPresent()));
    }

    /** Known volumes are told directly too, so that they have heard when this returns. */
    @Override
    public Reply.Done announce(Announcement call) {
        ClusterId cluster = call.cluster();
        return ActivityHeartbeat.during(() -> {
            call.nodes()
                    .forEach(node -> TemporalCalls.ifRunning(
                            () -> entities.running(NodeWorkflow.class, WorkflowIds.node(cluster, node))
                                    .pluginConfigured(call.plugin(), call.info())));
            call.nodes().stream()
                    .flatMap(node -> entities.living(WorkflowIds.node(cluster, node), NodeState.class).stream())
                    .flatMap(node -> node.state().claims().stream())
                    .filter(claim -> claim.plugin().equals(call.plugin()))
                    .map(claim -> WorkflowIds.volume(cluster, claim.volume()))
                    .distinct()
                    .forEach(volume -> TemporalCalls.ifRunning(
                            () -> entities.running(VolumeWorkflow.class, volume).controllerChanged(call.info())));
            return new Reply.Done();
        });
    }

    /** It lists twice, since the first list can lag. */
    @Override
    public Reply.Done wakeWaiters(Announcement call) {
        Set<String> told = new HashSet<>();
        Consumer<StoredEntity<?>> tell = waiter -> {
            if (told.add(waiter.workflowId())) {
                TemporalCalls.ifRunning(() -> entities.client()
                        .newUntypedWorkflowStub(waiter.workflowId())
                        .signal(ControllerListener.SIGNAL, call.info()));
            }
        };
        String ofPlugin = " AND " + Attributes.is(Attributes.PLUGIN, call.plugin());
        Runnable tellListed = () -> {
            entities.scan(
                    Attributes.living(VolumeWorkflow.TYPE, call.cluster()) + ofPlugin,
                    VolumeState.class,
                    volume -> Optional.of(volume)
                            .filter(found -> found.state().awaitsController())
                            .ifPresent(tell));
            entities.all(
                            Attributes.living(SnapshotWorkflow.TYPE, call.cluster()) + ofPlugin + " AND "
                                    + Attributes.unsettled(),
                            Object.class)
                    .forEach(tell);
        };
        return ActivityHeartbeat.during(() -> {
            tellListed.run();
            Threads.pause(LostWorkflows.LIST_LAG);
            tellListed.run();
            return new Reply.Done();
        });
    }

    @Override
    public ClaimCheck.Unheld checkClaims(ClaimCheck call) {
        Map<VolumeId, List<OwnerClaim>> byVolume =
                call.claims().stream().collect(Collectors.groupingBy(OwnerClaim::volume));
        List<String> unheld = new ArrayList<>();
        return ActivityHeartbeat.during(() -> {
            byVolume.forEach((id, claims) -> {
                Optional<VolumeState> volume = entities.living(
                                WorkflowIds.volume(call.cluster(), id), VolumeState.class)
                        .map(StoredEntity::state);
                claims.stream()
                        .map(OwnerClaim::uid)
                        .filter(uid ->
                                volume.flatMap(found -> found.withUid(uid)).isEmpty())
                        .forEach(unheld::add);
            });
            return new ClaimCheck.Unheld(unheld);
        });
    }

    @Override
    public RevertCall.Outcome revert(RevertCall call) {
        return ActivityHeartbeat.during(() -> new SpareVolume(entities, call).exchange());
    }

    @Override
    public boolean workflowExists(String workflowId) {
        return entities.living(workflowId, Object.class).isPresent();
    }

    @Override
    public boolean exists(ClusterId cluster, VolumeId volume) {
        return workflowExists(WorkflowIds.volume(cluster, volume));
    }

    @Override
    public int retryAll(ClusterId cluster) {
        String query = Attributes.is(Attributes.CLUSTER, cluster) + " AND " + Attributes.RUNNING + " AND "
                + Attributes.unsettled();
        // All are listed first, since a retry can move a workflow out of the list that is being paged.
        return ActivityHeartbeat.during(() -> (int) entities.all(query, Object.class).stream()
                .filter(stuck -> TemporalCalls.ifRunning(() -> entities.client()
                        .newUntypedWorkflowStub(stuck.workflowId())
                        .signal(Retriable.SIGNAL)))
                .count());
    }

    @Override
    public Survey survey(ClusterId cluster) {
        return ActivityHeartbeat.during(() -> {
            Duration rpcTimeout = entities.settings(cluster).rpcTimeout();
            List<PluginRef> comparable = new ArrayList<>();
            List<String> warnings = new ArrayList<>(new LostWorkflows(entities, cluster).repairAll());
            for (StoredEntity<PluginState> listed :
                    entities.all(Attributes.living(PluginWorkflow.TYPE, cluster), PluginState.class)) {
                PluginState plugin = entities.read(listed.workflowId(), PluginState.class)
                        .orElse(listed)
                        .state();
                if (plugin.info().settingsOrDefaults().nodeLocal()) {
                    if (plugin.info().has(Feature.PUBLISH_UNPUBLISH_VOLUME)) {
                        warnings.add("Plugin " + plugin.name() + " was not compared: it is node-local.");
                    }
                } else if (plugin.info().has(Feature.LIST_VOLUMES)
                        && plugin.info().has(Feature.LIST_VOLUMES_PUBLISHED_NODES)
                        && plugin.info().has(Feature.PUBLISH_UNPUBLISH_VOLUME)) {
                    comparable.add(plugin.forListing(rpcTimeout));
                } else if (!plugin.info().known()) {
                    warnings.add("Plugin " + plugin.name() + " was not compared: its controller has not answered.");
                } else if (plugin.info().has(Feature.PUBLISH_UNPUBLISH_VOLUME)) {
                    warnings.add("Plugin " + plugin.name()
                            + " cannot be compared with its storage: it lacks LIST_VOLUMES_PUBLISHED_NODES.");
                }
            }
            List<AuditReport.Finding> terminated = entities
                    .all(
                            Attributes.living(VolumeWorkflow.TYPE, cluster) + " AND ExecutionStatus = 'Terminated'",
                            VolumeState.class)
                    .stream()
                    .map(volume -> new AuditReport.Finding(
                            AuditReport.Kind.TERMINATED, volume.state().id(), null, false))
                    .toList();
            return new Survey(comparable, new AuditReport(terminated, List.of(), warnings));
        });
    }

    @Override
    public AuditReport reconcile(
            PluginRef subject, List<StorageActivities.Suspect> suspects, Instant listedAt, boolean detachStrays) {
        ClusterId cluster = subject.cluster();
        return ActivityHeartbeat.during(() -> {
            List<NodeInfo> nodes = !detachStrays
                    ? List.of()
                    : entities.nodes(cluster).stream()
                            .filter(node -> node.report().isPresent())
                            .map(node -> node.infoFor(subject.plugin()))
                            .toList();
            List<AuditReport.Finding> findings = new ArrayList<>();
            for (StorageActivities.Suspect suspect : suspects) {
                Drift drift = new Drift(
                        suspect.attachedTo(),
                        listedAt,
                        nodes.stream()
                                .filter(node -> node.csiNodeId()
                                        .filter(suspect.attachedTo()::contains)
                                        .isPresent())
                                .toList());
                TemporalCalls.ifFound(() -> entities.running(
                                        VolumeWorkflow.class, WorkflowIds.volume(cluster, suspect.volume()))
                                .reconcile(drift))
                        .ifPresent(checked -> findings.addAll(checked.findings()));
            }
            Instant deadline = Instant.now().plus(REPAIR_WAIT);
            return new AuditReport(
                    findings.stream()
                            .map(each -> new AuditReport.Finding(
                                    each.kind(),
                                    each.volume(),
                                    each.csiNodeId(),
                                    each.repaired() && settles(cluster, each.volume(), deadline)))
                            .toList(),
                    List.of(),
                    List.of());
        });
    }

    private boolean settles(ClusterId cluster, VolumeId id, Instant deadline) {
        do {
            if (entities.read(WorkflowIds.volume(cluster, id), VolumeState.class)
                    .filter(volume -> new VolumeViews(volume.state(), volume.seen())
                            .volume()
                            .settled())
                    .isPresent()) {
                return true;
            }
        } while (Instant.now().isBefore(deadline) && Threads.pause(Duration.ofMillis(100)));
        return false;
    }
}
