package berth.activities.cluster;

import berth.activities.call.Pulse;
import berth.core.csi.Feature;
import berth.core.id.ClusterId;
import berth.core.id.VolumeId;
import berth.core.node.NodeInfo;
import berth.core.plugin.PluginState;
import berth.core.step.Call;
import berth.core.step.Reply;
import berth.core.view.AuditReport;
import berth.core.volume.Drift;
import berth.core.volume.VolumeState;
import berth.workflows.api.Attributes;
import berth.workflows.api.ClusterActivities;
import berth.workflows.api.Entities;
import berth.workflows.api.Inquiries;
import berth.workflows.api.PluginWorkflow;
import berth.workflows.api.Retriable;
import berth.workflows.api.Rpcs;
import berth.workflows.api.StorageActivities;
import berth.workflows.api.Stored;
import berth.workflows.api.Threads;
import berth.workflows.api.VolumeWorkflow;
import berth.workflows.api.WorkflowIds;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** What workflows need done in Temporal itself. */
public final class ClusterChores implements ClusterActivities {
    /** How long an audit waits for its repairs, so that it can say whether they worked. */
    private static final Duration REPAIR_PATIENCE = Duration.ofSeconds(10);

    private final Entities entities;
    private final ExternalIds externalIds;

    public ClusterChores(Entities entities) {
        this.entities = entities;
        this.externalIds = new ExternalIds(entities);
    }

    @Override
    public Reply.Verdict reserve(Call.Reservation call) {
        return Pulse.during(() -> externalIds.reserve(call));
    }

    @Override
    public Reply.Done release(Call.Reservation call) {
        return Pulse.during(() -> {
            externalIds.release(call);
            return new Reply.Done();
        });
    }

    @Override
    public boolean exists(ClusterId cluster, VolumeId volume) {
        return entities.living(WorkflowIds.volume(cluster, volume), VolumeState.class)
                .isPresent();
    }

    @Override
    public int retryAll(ClusterId cluster) {
        String query = Attributes.is(Attributes.CLUSTER, cluster) + " AND " + Attributes.RUNNING + " AND "
                + Attributes.unsettled();
        // All are listed first, since a retry can move a workflow out of the list that is being paged.
        return Pulse.during(() -> (int) entities.all(query, Object.class).stream()
                .filter(stuck -> Rpcs.ifRunning(() -> entities.client()
                        .newUntypedWorkflowStub(stuck.workflowId())
                        .signal(Retriable.SIGNAL)))
                .count());
    }

    @Override
    public Survey survey(ClusterId cluster) {
        return Pulse.during(() -> {
            Duration rpcTimeout = entities.settings(cluster).rpcTimeout();
            List<Inquiries.Subject> comparable = new ArrayList<>();
            List<String> warnings = new ArrayList<>();
            for (Stored<PluginState> listed :
                    entities.all(Attributes.living(PluginWorkflow.TYPE, cluster), PluginState.class)) {
                PluginState plugin = entities.read(listed.workflowId(), PluginState.class)
                        .orElse(listed)
                        .state();
                if (plugin.info().has(Feature.LIST_VOLUMES)
                        && plugin.info().has(Feature.LIST_VOLUMES_PUBLISHED_NODES)
                        && plugin.info().has(Feature.PUBLISH_UNPUBLISH_VOLUME)) {
                    comparable.add(new Inquiries.Subject(cluster, plugin.name(), rpcTimeout));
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
            return new Survey(comparable, new AuditReport(terminated, warnings));
        });
    }

    @Override
    public AuditReport reconcile(
            Inquiries.Subject subject,
            List<StorageActivities.Suspect> suspects,
            Instant listedAt,
            boolean detachStrays) {
        ClusterId cluster = subject.cluster();
        return Pulse.during(() -> {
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
                Rpcs.ifFound(() -> entities.running(VolumeWorkflow.class, WorkflowIds.volume(cluster, suspect.volume()))
                                .reconcile(drift))
                        .ifPresent(checked -> findings.addAll(checked.findings()));
            }
            Instant deadline = Instant.now().plus(REPAIR_PATIENCE);
            return new AuditReport(
                    findings.stream()
                            .map(each -> new AuditReport.Finding(
                                    each.kind(),
                                    each.volume(),
                                    each.csiNodeId(),
                                    each.repaired() && settles(cluster, each.volume(), deadline)))
                            .toList(),
                    List.of());
        });
    }

    private boolean settles(ClusterId cluster, VolumeId id, Instant deadline) {
        do {
            if (entities.read(WorkflowIds.volume(cluster, id), VolumeState.class)
                    .filter(volume -> volume.state().view(volume.seen()).settled())
                    .isPresent()) {
                return true;
            }
        } while (Instant.now().isBefore(deadline) && Threads.pause(Duration.ofMillis(100)));
        return false;
    }
}
