package berth.worker;

import berth.io.StartupException;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.Liveness;
import berth.temporal.TemporalCalls;
import berth.temporal.Threads;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeReport;
import berth.workflows.step.TaskQueues;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets a worker serve its node only if no other does. A cloned disk copies the data folder, so only liveness can tell. */
final class NodeAdmission {
    private static final Logger LOG = LoggerFactory.getLogger(NodeAdmission.class);

    /** Two heartbeats, so that one that is late does not pass for a host that is off. */
    private static final Duration WATCH = Liveness.INTERVAL.multipliedBy(2);

    private static final Duration REMINDER = Duration.ofMinutes(1);

    private final ClusterId cluster;
    private final NodeId node;
    private final EntityClient entities;
    private final Runnable stopWork;
    private List<String> foundSilent = List.of();

    NodeAdmission(ClusterId cluster, NodeId node, EntityClient entities, Runnable stopWork) {
        this.cluster = cluster;
        this.node = node;
        this.entities = entities;
        this.stopWork = stopWork;
    }

    /** Returns only if the worker that reported last is this one, or is silent. This one sends no heartbeat meanwhile. */
    void require(NodeReport last, NodeReport own) {
        if (host(last).equals(host(own)) || host(last).equals(foundSilent)) {
            return;
        }
        if (!anotherIsAlive()) {
            foundSilent = host(last);
            return;
        }
        stopWork.run();
        String clash =
                "A second worker has the name of node %s, with the data folder %s and the boot ID %s. It takes no work."
                        .formatted(node, own.dataDir(), own.bootId());
        if (!last.workerId().equals(own.workerId())) {
            report(clash + " Give it another --node.");
            throw new StartupException(
                    "Another worker is already running for node %s of cluster %s, with the data folder %s. Stop that one, or give this one another --node."
                            .formatted(node, cluster, last.dataDir()));
        }
        // It stays, since a supervisor would restart it until it met the original in a reboot, and took its place.
        String remedy = clash + " Its data folder is a copy: give it an empty one, and another --node.";
        LOG.error(remedy);
        do {
            report(remedy);
        } while (Threads.pause(REMINDER));
        throw ProblemCode.UNAVAILABLE.refusal("The worker is stopping.");
    }

    private boolean anotherIsAlive() {
        String queue = TaskQueues.host(cluster, node);
        Map<String, Instant> before = Liveness.lastBeats(entities.client(), queue);
        Instant end = Instant.now().plus(WATCH);
        while (Instant.now().isBefore(end)) {
            if (!Threads.pause(Duration.ofSeconds(1))) {
                throw ProblemCode.UNAVAILABLE.refusal("The worker is stopping.");
            }
            if (!before.entrySet()
                    .containsAll(Liveness.lastBeats(entities.client(), queue).entrySet())) {
                return true;
            }
        }
        return false;
    }

    private void report(String clash) {
        try {
            TemporalCalls.ifRunning(() -> entities.running(NodeWorkflow.class, WorkflowIds.node(cluster, node))
                    .clashed(clash));
        } catch (Refusal temporalUnreachable) {
            LOG.debug("The clash is reported once Temporal is back.");
        }
    }

    private static List<String> host(NodeReport report) {
        return List.of(report.workerId(), report.dataDir(), report.bootId());
    }
}
