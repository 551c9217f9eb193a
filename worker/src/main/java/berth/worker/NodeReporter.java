package berth.worker;

import berth.activities.node.DataFolder;
import berth.activities.node.NodeHost;
import berth.activities.plugin.PluginConnection;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.workflows.info.NodePlugin;
import berth.workflows.message.NodeClaim;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeReport;
import berth.workflows.node.rules.NodeState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signals a node's workflow when its worker starts or returns, and when the boot ID or a plugin changes. */
final class NodeReporter implements Reporter {
    private static final Logger LOG = LoggerFactory.getLogger(NodeReporter.class);

    private final NodeWorker.Settings settings;
    private final EntityClient entities;
    private final NodeHost host;
    private final List<PluginConnection> plugins;
    private final NodeAdmission admission;
    private final RecordsWatch records;
    private final Consumer<List<VolumeId>> startWork;
    private final String workflowId;
    private Instant presentSince = Instant.EPOCH;
    private @Nullable NodeReport reported;

    /** {@code startWork} is given the volumes that claim the node, at each registration. */
    NodeReporter(
            NodeWorker.Settings settings,
            EntityClient entities,
            NodeHost host,
            List<PluginConnection> plugins,
            NodeAdmission admission,
            RecordsWatch records,
            Consumer<List<VolumeId>> startWork) {
        this.records = records;
        this.settings = settings;
        this.entities = entities;
        this.host = host;
        this.plugins = plugins;
        this.admission = admission;
        this.startWork = startWork;
        this.workflowId = WorkflowIds.node(settings.cluster(), settings.node());
    }

    @Override
    public void register(boolean afterAbsence) {
        ClusterId cluster = settings.cluster();
        Optional<StoredEntity<NodeState>> lastRun = entities.read(workflowId, NodeState.class);
        Optional<NodeState> node = lastRun.filter(StoredEntity::living).map(StoredEntity::state);
        Optional<NodeReport> stored = node.flatMap(NodeState::report);
        stored.ifPresent(last -> admission.require(last, current()));
        records.beforeRegistering(lastRun.map(StoredEntity::state));
        // First, because the node's workflow signals these, and a Signal from a workflow cannot start one.
        boolean pluginForgot = Reporter.ensurePluginWorkflows(entities, cluster, plugins).stream()
                .anyMatch(plugin -> !plugin.hasNode(settings.node()));
        entities.ensureRunning(
                NodeWorkflow.TYPE, workflowId, NodeState.class, new NodeState(cluster, settings.node()), null);
        List<VolumeId> claims = node.stream()
                .flatMap(found -> found.claims().stream())
                .map(NodeClaim::volume)
                .toList();
        startWork.accept(claims);
        records.serve(claims, afterAbsence);
        if (presentSince.equals(Instant.EPOCH)) {
            LOG.info("Node {} of cluster {} is taking calls.", settings.node(), cluster);
        }
        if (afterAbsence
                || pluginForgot
                || stored.filter(report -> report.presentSince().equals(presentSince))
                        .isEmpty()) {
            presentSince = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        }
    }

    private NodeReport current() {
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
        DataFolder folder = host.folder();
        return new NodeReport(
                folder.workerId(),
                folder.path().toString(),
                host.bootId().get(),
                presentSince,
                current,
                true,
                host.workloads().warning(settings.node()).stream().toList());
    }

    @Override
    public void report() {
        NodeReport report = current();
        if (!report.equals(reported)) {
            if (!TemporalCalls.ifRunning(
                    () -> entities.running(NodeWorkflow.class, workflowId).report(report))) {
                throw ProblemCode.UNAVAILABLE.refusal(
                        "The workflow of node %s has ended, and is started again.", settings.node());
            }
            reported = report;
        }
    }
}
