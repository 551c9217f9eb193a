package berth.worker;

import berth.activities.call.LogScope;
import berth.activities.node.MountAdoption;
import berth.activities.node.NodeHost;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.Threads;
import berth.workflows.message.WorkflowIds;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.state.VolumeState;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a node's checks of its mounts and workloads, and signals the volumes that they concern. */
final class MountReporter {
    private static final Logger LOG = LoggerFactory.getLogger(MountReporter.class);
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private final ClusterId cluster;
    private final NodeId node;
    private final EntityClient entities;
    private final NodeHost host;
    private final UsageReporter usage;
    private final MountAdoption adoption;
    private final LogScope scope;
    private final Set<VolumeId> unadopted = ConcurrentHashMap.newKeySet();
    private final Set<VolumeId> claimed = ConcurrentHashMap.newKeySet();
    private volatile boolean serving;

    MountReporter(ClusterId cluster, NodeId node, EntityClient entities, NodeHost host, UsageReporter usage) {
        this.usage = usage;
        this.cluster = cluster;
        this.node = node;
        this.entities = entities;
        this.host = host;
        this.adoption = new MountAdoption(node, host.folder(), host.held(), host.watch());
        this.scope = new LogScope(cluster, node);
    }

    /** The worker serves its node, which these volumes claim. Each is read once, for mounts that have no record. */
    void serve(List<VolumeId> volumes) {
        claimed.retainAll(Set.copyOf(volumes));
        volumes.stream().filter(claimed::add).forEach(unadopted::add);
        serving = true;
    }

    void stop() {
        serving = false;
    }

    /** Returns when the thread is interrupted. */
    void run() {
        while (Threads.pause(INTERVAL)) {
            try {
                if (serving) {
                    check();
                }
            } catch (Refusal temporalUnreachable) {
                LOG.debug("Mounts are reported once Temporal is back.");
            }
        }
    }

    private void check() {
        unadopted.removeIf(volume -> adoption.adopt(
                volume,
                () -> entities.living(WorkflowIds.volume(cluster, volume), VolumeState.class)
                        .map(StoredEntity::state)));
        host.watch().check((volume, name, finding) -> {
            boolean told = TemporalCalls.ifRunning(() -> workflow(volume).mountChecked(node, name, finding));
            if (told && finding.message() != null) {
                scope.about(volume, null, () -> LOG.warn("Attachment {}: {}", name, finding.message()));
            }
            return told;
        });
        host.workloads().check(volume -> TemporalCalls.ifRunning(workflow(volume)::retryNow));
        usage.report();
    }

    private VolumeWorkflow workflow(VolumeId volume) {
        return entities.running(VolumeWorkflow.class, WorkflowIds.volume(cluster, volume));
    }
}
