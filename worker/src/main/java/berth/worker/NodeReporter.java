package berth.worker;

import berth.activities.node.DataFolder;
import berth.activities.plugin.PluginConnection;
import berth.io.StartupException;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.problem.ProblemCode;
import berth.temporal.EntityClient;
import berth.temporal.Liveness;
import berth.temporal.TemporalCalls;
import berth.temporal.Threads;
import berth.workflows.info.NodePlugin;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeReport;
import berth.workflows.node.rules.NodeState;
import berth.workflows.step.TaskQueues;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signals a node's workflow when its worker starts or returns, and when the boot ID or a plugin changes. */
final class NodeReporter implements Reporter {
    private static final Logger LOG = LoggerFactory.getLogger(NodeReporter.class);

    private final NodeWorker.Settings settings;
    private final EntityClient entities;
    private final DataFolder folder;
    private final Supplier<String> bootId;
    private final List<PluginConnection> plugins;
    private final Runnable startPolling;
    private final String workflowId;
    private Instant presentSince = Instant.EPOCH;
    private @Nullable NodeReport reported;

    NodeReporter(
            NodeWorker.Settings settings,
            EntityClient entities,
            DataFolder folder,
            Supplier<String> bootId,
            List<PluginConnection> plugins,
            Runnable startPolling) {
        this.settings = settings;
        this.entities = entities;
        this.folder = folder;
        this.bootId = bootId;
        this.plugins = plugins;
        this.startPolling = startPolling;
        this.workflowId = WorkflowIds.node(settings.cluster(), settings.node());
    }

    @Override
    public void register(boolean afterAbsence) {
        ClusterId cluster = settings.cluster();
        Optional<NodeReport> stored = entities.living(workflowId, NodeState.class)
                .flatMap(node -> node.state().report());
        stored.filter(report -> !report.workerId().equals(folder.workerId()))
                .ifPresent(other -> requireStopped(other.workerId(), other.dataDir()));
        // First, because the node's workflow signals these, and a Signal from a workflow cannot start one.
        Reporter.ensurePluginWorkflows(entities, cluster, plugins);
        entities.ensureRunning(
                NodeWorkflow.TYPE, workflowId, NodeState.class, new NodeState(cluster, settings.node()), null);
        startPolling.run();
        if (presentSince.equals(Instant.EPOCH)) {
            LOG.info("Node {} of cluster {} is taking calls.", settings.node(), cluster);
        }
        if (afterAbsence
                || stored.filter(report -> report.presentSince().equals(presentSince))
                        .isEmpty()) {
            presentSince = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        }
    }

    @Override
    public void report() {
        Map<PluginName, NodePlugin> current = new TreeMap<>();
        for (PluginConnection plugin : plugins) {
            NodePlugin before = reported == null ? null : reported.plugins().get(plugin.name());
            current.put(
                    plugin.name(),
                    new NodePlugin(
                            plugin.health().unlessLike(before == null ? null : before.health()),
                            settings.nodeOnly().contains(plugin.name()),
                            plugin.identity()));
        }
        NodeReport report =
                new NodeReport(folder.workerId(), folder.path().toString(), bootId.get(), presentSince, current);
        if (!report.equals(reported)) {
            if (!TemporalCalls.ifRunning(
                    () -> entities.running(NodeWorkflow.class, workflowId).report(report))) {
                throw ProblemCode.UNAVAILABLE.refusal(
                        "The workflow of node %s has ended, and is started again.", settings.node());
            }
            reported = report;
        }
    }

    /** A worker that has only just died still has a fresh heartbeat, so only a second heartbeat proves it alive. */
    private void requireStopped(String otherWorker, String otherFolder) {
        String queue = TaskQueues.host(settings.cluster(), settings.node());
        Liveness before = Liveness.of(entities.client(), settings.cluster());
        if (before.lastBeat(queue, otherWorker).isEmpty()
                || !before.alive(queue, otherWorker)
                || !Threads.pause(Liveness.INTERVAL.plusSeconds(2))) {
            return;
        }
        if (!Liveness.of(entities.client(), settings.cluster())
                .lastBeat(queue, otherWorker)
                .equals(before.lastBeat(queue, otherWorker))) {
            throw new StartupException(
                    "Another worker is already running for node %s of cluster %s, with the data folder %s. Stop that one, or give this one another --node."
                            .formatted(settings.node(), settings.cluster(), otherFolder));
        }
    }
}
