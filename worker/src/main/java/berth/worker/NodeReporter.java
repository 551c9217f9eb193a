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
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.NodePlugin;
import berth.workflows.info.PluginHealth;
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
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signals a node's workflow when its worker starts or returns, and when the boot ID or a plugin changes. */
final class NodeReporter implements Reporter {
    private static final Logger LOG = LoggerFactory.getLogger(NodeReporter.class);

    private static final NodePlugin NO_SOCKET_YET =
            new NodePlugin(new PluginHealth(false, "its folder has no socket yet.", null, 0), false, null);

    private final NodeWorker.Settings settings;
    private final EntityClient entities;
    private final NodeHost host;
    private final Map<PluginName, ServedPlugin> plugins;
    private final Predicate<PluginName> installed;
    private final PluginReporter controllers;
    private final NodeAdmission admission;
    private final RecordsWatch records;
    private final Consumer<List<VolumeId>> startWork;
    private final String workflowId;
    private Instant presentSince = Instant.EPOCH;
    private @Nullable NodeReport reported;
    private Set<PluginName> storedPlugins = Set.of();

    /** {@code plugins} is a live view. {@code startWork} is given the volumes that claim the node, at each registration. */
    NodeReporter(
            NodeWorker.Settings settings,
            EntityClient entities,
            NodeHost host,
            Map<PluginName, ServedPlugin> plugins,
            Predicate<PluginName> installed,
            NodeAdmission admission,
            RecordsWatch records,
            Consumer<List<VolumeId>> startWork) {
        this.records = records;
        this.settings = settings;
        this.entities = entities;
        this.host = host;
        this.plugins = plugins;
        this.installed = installed;
        this.controllers = new PluginReporter(settings.cluster(), entities, "node " + settings.node());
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
        storedPlugins = stored.map(last -> last.plugins().keySet()).orElse(Set.of());
        records.beforeRegistering(lastRun.map(StoredEntity::state));
        // First, because the node's workflow signals these, and a Signal from a workflow cannot start one.
        boolean pluginForgot = !plugins.keySet().stream()
                .map(controllers::ensureRunning)
                .filter(plugin -> !plugin.hasNode(settings.node()))
                .toList()
                .isEmpty();
        if (afterAbsence) {
            controllers.reportAllAgain();
        }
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
        // Without this, an attach just after a boot would be refused instead of waiting for the driver.
        storedPlugins.stream().filter(installed).forEach(name -> current.put(name, NO_SOCKET_YET));
        plugins.forEach((name, plugin) -> {
            NodePlugin before = reported == null ? null : reported.plugins().get(name);
            PluginHealth health = plugin.connection().health().unlessLike(before == null ? null : before.health());
            current.put(
                    name,
                    new NodePlugin(
                            health,
                            plugin.entry().nodeOnly(),
                            plugin.connection().identity()));
        });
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
        report.plugins().keySet().forEach(controllers::info);
        if (!report.equals(reported)) {
            if (!TemporalCalls.ifRunning(
                    () -> entities.running(NodeWorkflow.class, workflowId).report(report))) {
                throw ProblemCode.UNAVAILABLE.refusal(
                        "The workflow of node %s has ended, and is started again.", settings.node());
            }
            reported = report;
        }
        plugins.values().forEach(this::reportController);
    }

    /** A node's socket is asked for a controller only if the plugin is node-local, since others may crash at that. */
    private void reportController(ServedPlugin plugin) {
        PluginConnection controller = plugin.controller();
        ControllerInfo info = controllers.info(controller.name());
        if (!info.known() && !controller.isStarted()) {
            // Volumes wait for a controller, and send this worker no call until it has one.
            info = controllers.ensureRunning(controller.name()).info();
        }
        if (info.settingsOrDefaults().nodeLocal() && !plugin.entry().nodeOnly()) {
            controller.start();
        }
        if (controller.isStarted()) {
            controllers.report(controller);
        }
    }
}
