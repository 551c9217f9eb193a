package berth.worker;

import berth.activities.call.ControllerTurns;
import berth.activities.call.CsiCaller;
import berth.activities.call.FreezeGate;
import berth.activities.call.LogScope;
import berth.activities.controller.CsiControllerActivities;
import berth.activities.node.CsiNodeActivities;
import berth.activities.node.DataFolder;
import berth.activities.node.LinuxHostActivities;
import berth.activities.node.NodeHost;
import berth.activities.node.UsageMeter;
import berth.activities.plugin.PluginConnection;
import berth.activities.plugin.PluginConnection.NodeInfoNeed;
import berth.activities.secret.SecretResolver;
import berth.io.SecretKeys;
import berth.model.csi.Feature;
import berth.model.csi.Fingerprint;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.TemporalCalls;
import berth.temporal.TemporalConnection;
import berth.workflows.info.ControllerInfo;
import berth.workflows.message.WorkflowIds;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.step.StepKind;
import berth.workflows.step.TaskQueues;
import io.micrometer.core.instrument.MeterRegistry;
import io.temporal.worker.WorkerFactoryOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Wires a host's worker, which makes the node calls there, and reports its plugins, its boot and its mounts. */
public final class NodeWorker {

    /** The worker's flags. The plugins in {@code nodeOnly} are used without the controller that they advertise. */
    public record Settings(
            ClusterId cluster,
            NodeId node,
            Path dataDir,
            Map<PluginName, Path> plugins,
            Set<PluginName> nodeOnly,
            @Nullable Path pluginsDir,
            Path bootIdFile,
            Duration probeInterval,
            @Nullable Path secretsDir,
            SecretKeys keys,
            Duration statsInterval) {}

    private final Settings settings;
    private final EntityClient entities;
    private final LogScope scope;

    private NodeWorker(Settings settings, EntityClient entities) {
        this.settings = settings;
        this.entities = entities;
        this.scope = new LogScope(settings.cluster(), settings.node());
    }

    /** Returns at once, and waits for Temporal and the plugins in the background. Throws a StartupException. */
    public static WorkerRuntime start(Settings settings, TemporalConnection temporal, MeterRegistry registry) {
        return new NodeWorker(settings, temporal.entities()).start(temporal, registry);
    }

    private WorkerRuntime start(TemporalConnection temporal, MeterRegistry registry) {
        BootId bootId = new BootId(settings.bootIdFile());
        DataFolder folder = DataFolder.open(settings.dataDir(), settings.cluster(), settings.node());
        String hostQueue = TaskQueues.host(settings.cluster(), settings.node());
        WorkerRuntime runtime = new WorkerRuntime(
                temporal,
                WorkerFactoryOptions.getDefaultInstance(),
                scope,
                registry,
                folder.workerId(),
                () -> List.of(hostQueue));
        runtime.onClose(folder::close);

        SecretResolver resolver = new SecretResolver(settings.keys(), settings.secretsDir());
        FreezeGate gate = new FreezeGate(() -> entities.freezes().recent(settings.cluster()));
        ServedPlugins plugins =
                new ServedPlugins(settings.plugins(), settings.nodeOnly(), settings.pluginsDir(), StepKind.Side.NODE);
        NodeHost host = NodeHost.of(
                folder,
                bootId,
                plugins.connections(),
                resolver,
                settings.probeInterval(),
                new UsageMeter(settings.node(), plugins.connections(), settings.statsInterval()));
        Function<PluginConnection, CsiCaller> caller =
                socket -> new CsiCaller(socket, resolver, ControllerTurns.onThisHost(), gate, scope);
        plugins.start(runtime, (name, entry) -> {
            PluginConnection plugin = runtime.connect(new PluginConnection.Settings(
                    name,
                    entry.socket(),
                    StepKind.Side.NODE,
                    settings.probeInterval(),
                    driver -> needsNodeInfo(name, entry.nodeOnly(), driver)));
            PluginConnection controller = runtime.connect(
                    PluginConnection.Settings.ofController(name, entry.socket(), settings.probeInterval()));
            return new ServedPlugin(
                    entry,
                    plugin,
                    controller,
                    runtime.pollers(
                            TaskQueues.nodePlugin(settings.cluster(), settings.node(), name),
                            // Temporal allows 1,200 long polls for all hosts together.
                            plugins.byName().isEmpty() ? 2 : 1,
                            new CsiNodeActivities(caller.apply(plugin), host),
                            new CsiControllerActivities(caller.apply(controller))));
        });
        runtime.serve(hostQueue, runtime.options(1), new LinuxHostActivities(host));

        MountReporter mounts = new MountReporter(
                settings.cluster(),
                settings.node(),
                entities,
                host,
                new UsageReporter(settings.cluster(), settings.node(), entities, host, registry));
        RecordsWatch records =
                new RecordsWatch(settings.cluster(), settings.node(), entities, host, runtime::registerAgain);
        NodeAdmission admission = new NodeAdmission(settings.cluster(), settings.node(), entities, () -> {
            runtime.stopPolling();
            mounts.stop();
            records.stop();
        });
        runtime.startReporting(new NodeReporter(
                settings, entities, host, plugins.byName(), plugins::isInstalled, admission, records, claims -> {
                    runtime.startPolling();
                    mounts.serve(claims);
                }));
        runtime.runInBackground("mount-watch", mounts::run);
        runtime.runInBackground("records-watch", records::run);
        return runtime;
    }

    private NodeInfoNeed needsNodeInfo(PluginName name, boolean nodeOnly, Fingerprint driver) {
        if (driver.has(Feature.VOLUME_ACCESSIBILITY_CONSTRAINTS)) {
            return NodeInfoNeed.YES;
        }
        if (nodeOnly || !driver.has(Feature.CONTROLLER_SERVICE)) {
            return NodeInfoNeed.NO;
        }
        try {
            ControllerInfo controller = TemporalCalls.within(
                            Duration.ofSeconds(1),
                            () -> entities.read(WorkflowIds.plugin(settings.cluster(), name), PluginState.class))
                    .map(plugin -> plugin.state().info())
                    .orElse(ControllerInfo.UNKNOWN);
            return controller.has(Feature.PUBLISH_UNPUBLISH_VOLUME)
                    ? NodeInfoNeed.YES
                    : controller.known() ? NodeInfoNeed.NO : NodeInfoNeed.NOT_KNOWN_YET;
        } catch (Refusal temporalUnreachable) {
            return NodeInfoNeed.NOT_KNOWN_YET;
        }
    }
}
