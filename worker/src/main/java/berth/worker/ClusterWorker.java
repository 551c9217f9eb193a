package berth.worker;

import berth.activities.call.ControllerTurns;
import berth.activities.call.CsiCaller;
import berth.activities.call.FreezeGate;
import berth.activities.call.LogScope;
import berth.activities.cluster.AwaitedNodes;
import berth.activities.cluster.ControllerLock;
import berth.activities.cluster.FenceCommand;
import berth.activities.cluster.TemporalClusterActivities;
import berth.activities.cluster.TemporalScheduleActivities;
import berth.activities.controller.CsiControllerActivities;
import berth.activities.controller.CsiStorageActivities;
import berth.activities.plugin.PluginConnection;
import berth.activities.secret.SecretResolver;
import berth.io.SecretKeys;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.temporal.EntityClient;
import berth.temporal.TemporalConnection;
import berth.workflows.Workflows;
import berth.workflows.step.StepKind;
import berth.workflows.step.TaskQueues;
import io.micrometer.core.instrument.MeterRegistry;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Wires a cluster's worker, which runs the workflows, and makes the calls to the controllers whose sockets it has. */
public final class ClusterWorker {
    /** Workflows kept in memory, each with a thread. Any other is replayed from its short history when needed. */
    private static final int CACHED_WORKFLOWS = 600;

    /** Two for each of a queue's four partitions. With fewer, Temporal must forward polls and tasks between them. */
    private static final int POLLS = 8;

    /**
     * The worker's flags.
     *
     * @param serialControllers those that get one call at a time from all workers, whatever the volume
     * @param pluginsDir where more controllers are found, as {@link PluginFolder} has it
     * @param fenceAfter how long a node may be unreachable before it is fenced automatically; absent for never
     * @param fenceCommand a program and its arguments; empty for none
     * @param afterRestore freezes the cluster before it takes a request
     */
    public record Settings(
            ClusterId cluster,
            Map<PluginName, Path> controllers,
            Set<PluginName> serialControllers,
            @Nullable Path pluginsDir,
            Duration rpcTimeout,
            @Nullable Duration fenceAfter,
            List<String> fenceCommand,
            boolean afterRestore,
            Duration probeInterval,
            @Nullable Path secretsDir,
            SecretKeys keys) {}

    private ClusterWorker() {}

    /** Returns at once, and waits for Temporal and the controllers in the background. */
    public static WorkerRuntime start(Settings settings, TemporalConnection temporal, MeterRegistry registry) {
        ClusterId cluster = settings.cluster();
        EntityClient entities = temporal.entities();
        LogScope scope = new LogScope(cluster, null);
        String identity = ProcessHandle.current().pid() + "@" + hostName();
        ServedPlugins plugins =
                new ServedPlugins(settings.controllers(), Set.of(), settings.pluginsDir(), StepKind.Side.CONTROLLER);
        Supplier<List<String>> queues = () -> Stream.concat(
                        Stream.of(TaskQueues.cluster(cluster)),
                        plugins.byName().keySet().stream().map(name -> TaskQueues.controller(cluster, name)))
                .toList();
        WorkerFactoryOptions cache = WorkerFactoryOptions.newBuilder()
                .setWorkflowCacheSize(CACHED_WORKFLOWS)
                .setMaxWorkflowThreadCount(3 * CACHED_WORKFLOWS)
                .build();
        WorkerRuntime runtime = new WorkerRuntime(temporal, cache, scope, registry, identity, queues);

        SecretResolver resolver = new SecretResolver(settings.keys(), settings.secretsDir());
        FreezeGate gate = new FreezeGate(() -> entities.freezes().recent(cluster));
        plugins.start(runtime, (name, entry) -> {
            PluginConnection plugin = runtime.connect(
                    PluginConnection.Settings.ofController(name, entry.socket(), settings.probeInterval()));
            ControllerTurns turns = new ControllerTurns(
                    new ControllerLock(entities, cluster, name),
                    settings.serialControllers().contains(name));
            CsiCaller caller = new CsiCaller(plugin, resolver, turns, gate, scope);
            return new ServedPlugin(
                    entry,
                    plugin,
                    plugin,
                    runtime.pollers(
                            TaskQueues.controller(cluster, name),
                            POLLS,
                            new CsiControllerActivities(caller),
                            new CsiStorageActivities(caller, entities)));
        });
        runtime.runInBackground("controller-routing", new ControllerRouting(cluster, entities, identity, plugins)::run);
        Workflows.register(
                runtime.serve(
                        TaskQueues.cluster(cluster),
                        workflowOptions(runtime),
                        new TemporalClusterActivities(entities),
                        new AwaitedNodes(entities),
                        new TemporalScheduleActivities(entities, InstantSource.system()),
                        new FenceCommand(
                                settings.fenceCommand(),
                                settings.rpcTimeout(),
                                () -> entities.settings(cluster).fenceCommand(),
                                gate)),
                new AttachmentLog(scope, registry));

        runtime.startReporting(new ClusterReporter(
                settings, entities, identity, plugins.connections().values(), runtime::startPolling));
        Duration fenceAfter = settings.fenceAfter();
        if (fenceAfter != null) {
            runtime.runInBackground(
                    "dead-node-watch",
                    new DeadNodeWatch(
                            scope,
                            entities,
                            fenceAfter,
                            !settings.fenceCommand().isEmpty())::run);
        }
        return runtime;
    }

    private static WorkerOptions.Builder workflowOptions(WorkerRuntime runtime) {
        return runtime.options(POLLS)
                // How long a dead worker's workflows wait before another takes them.
                .setStickyQueueScheduleToStartTimeout(Duration.ofSeconds(2))
                // A task's timeout runs from when it is taken, so a worker takes no more than it can do at once.
                .setMaxConcurrentWorkflowTaskExecutionSize(
                        Math.max(16, 4 * Runtime.getRuntime().availableProcessors()))
                .setMaxConcurrentWorkflowTaskPollers(POLLS)
                // On a busy machine, the first task spends longer than the default second loading classes.
                .setDefaultDeadlockDetectionTimeout(Duration.ofSeconds(10).toMillis());
    }

    private static String hostName() {
        try {
            // Unlike a look-up of the local address, this asks no name server.
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException e) {
            return "unknown";
        }
    }
}
