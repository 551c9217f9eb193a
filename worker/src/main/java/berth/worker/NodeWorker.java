package berth.worker;

import berth.activities.call.CsiCaller;
import berth.activities.call.LogScope;
import berth.activities.node.CsiNodeActivities;
import berth.activities.node.DataFolder;
import berth.activities.node.LinuxHostActivities;
import berth.activities.node.MountWatch;
import berth.activities.plugin.PluginConnection;
import berth.activities.secret.SecretResolver;
import berth.io.SecretKeys;
import berth.model.csi.Feature;
import berth.model.csi.Fingerprint;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.Namespace;
import berth.temporal.TemporalCalls;
import berth.temporal.TemporalConnection;
import berth.temporal.Threads;
import berth.workflows.info.ControllerInfo;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.WorkflowIds;
import berth.workflows.step.StepKind;
import berth.workflows.step.TaskQueues;
import berth.workflows.volume.VolumeWorkflow;
import io.micrometer.core.instrument.MeterRegistry;
import io.temporal.worker.WorkerFactoryOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One host's worker: it makes the node calls there, and reports its plugins, its boot and its lost mounts. */
public final class NodeWorker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeWorker.class);
    private static final Duration MOUNT_CHECK = Duration.ofSeconds(2);

    /** What its flags say. The plugins in {@code nodeOnly} are used without the controller that they advertise. */
    public record Settings(
            ClusterId cluster,
            NodeId node,
            Path dataDir,
            Map<PluginName, Path> plugins,
            Set<PluginName> nodeOnly,
            Path bootIdFile,
            Duration probeInterval,
            @Nullable Path secretsDir,
            SecretKeys keys) {}

    private final Settings settings;
    private final EntityClient entities;
    private final DataFolder folder;
    private final LogScope scope;
    private final WorkerRuntime crew;

    private NodeWorker(Settings settings, TemporalConnection temporal, MeterRegistry registry) {
        this.settings = settings;
        entities = temporal.entities();
        scope = new LogScope(settings.cluster(), settings.node());
        folder = DataFolder.open(settings.dataDir(), settings.cluster(), settings.node());
        crew = new WorkerRuntime(
                temporal, WorkerFactoryOptions.getDefaultInstance(), scope, registry, folder.workerId());
    }

    /** Returns at once, and waits for Temporal and the plugins in the background. Throws {@link StartupException}. */
    public static NodeWorker start(Settings settings, TemporalConnection temporal, MeterRegistry registry) {
        BootId bootId = new BootId(settings.bootIdFile());
        NodeWorker worker = new NodeWorker(settings, temporal, registry);
        worker.begin(temporal, bootId);
        return worker;
    }

    /** Completes, and only exceptionally, if the worker cannot go on. */
    public CompletableFuture<Void> failure() {
        return crew.failure();
    }

    /** Lets the calls that are out finish. Nothing is unmounted. */
    @Override
    public void close() {
        crew.close();
        folder.close();
    }

    private void begin(TemporalConnection temporal, BootId bootId) {
        String hostQueue = TaskQueues.host(settings.cluster(), settings.node());
        HeartbeatLoop presence = new HeartbeatLoop(temporal, folder.workerId(), List.of(hostQueue));
        MountWatch mounts = new MountWatch(folder, bootId);
        SecretResolver vault = new SecretResolver(settings.keys(), settings.secretsDir());
        List<PluginConnection> plugins = new ArrayList<>();
        settings.plugins().forEach((name, socket) -> {
            PluginConnection plugin = crew.watch(
                    new PluginConnection.Settings(
                            name,
                            socket,
                            StepKind.Side.NODE,
                            settings.probeInterval(),
                            driver -> needsNodeInfo(name, driver)),
                    presence::nudge);
            crew.serve(
                    TaskQueues.nodePlugin(settings.cluster(), settings.node(), name),
                    crew.options(),
                    new CsiNodeActivities(new CsiCaller(plugin, vault, false, scope), folder, mounts, bootId));
            plugins.add(plugin);
        });
        crew.serve(hostQueue, crew.options().setMaxConcurrentActivityTaskPollers(1), new LinuxHostActivities(folder));
        crew.spawn("presence", () -> {
            if (Namespace.awaitUsable(temporal)) {
                presence.keep(new NodeReporter(settings, entities, folder, bootId, plugins, crew::startPolling));
            }
        });
        crew.spawn("mount-watch", () -> {
            while (Threads.pause(MOUNT_CHECK)) {
                lookAtMounts(mounts);
            }
        });
    }

    private PluginConnection.Need needsNodeInfo(PluginName name, Fingerprint driver) {
        if (driver.has(Feature.VOLUME_ACCESSIBILITY_CONSTRAINTS)) {
            return PluginConnection.Need.YES;
        }
        if (settings.nodeOnly().contains(name) || !driver.has(Feature.CONTROLLER_SERVICE)) {
            return PluginConnection.Need.NO;
        }
        try {
            ControllerInfo controller = TemporalCalls.within(
                            Duration.ofSeconds(1),
                            () -> entities.read(WorkflowIds.plugin(settings.cluster(), name), PluginState.class))
                    .map(plugin -> plugin.state().info())
                    .orElse(ControllerInfo.UNKNOWN);
            return controller.has(Feature.PUBLISH_UNPUBLISH_VOLUME)
                    ? PluginConnection.Need.YES
                    : controller.known() ? PluginConnection.Need.NO : PluginConnection.Need.NOT_KNOWN_YET;
        } catch (Refusal temporalIsAway) {
            return PluginConnection.Need.NOT_KNOWN_YET;
        }
    }

    private void lookAtMounts(MountWatch mounts) {
        try {
            mounts.look((volume, name) -> {
                TemporalCalls.ifRunning(
                        () -> entities.running(VolumeWorkflow.class, WorkflowIds.volume(settings.cluster(), volume))
                                .mountLost(settings.node(), name));
                scope.about(volume, null, () -> LOG.warn("The mount of attachment {} has vanished.", name));
            });
        } catch (Refusal temporalIsAway) {
            LOG.debug("A lost mount will be reported once Temporal is back.");
        }
    }
}
