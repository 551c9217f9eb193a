package berth.worker;

import berth.activities.call.CsiCaller;
import berth.activities.call.LogScope;
import berth.activities.cluster.TemporalClusterActivities;
import berth.activities.controller.CsiControllerActivities;
import berth.activities.controller.CsiStorageActivities;
import berth.activities.plugin.PluginConnection;
import berth.activities.secret.SecretResolver;
import berth.io.SecretKeys;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.temporal.EntityClient;
import berth.temporal.Namespace;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster's worker: it runs the workflows, and makes the calls to the controllers whose sockets it has. */
public final class ClusterWorker implements AutoCloseable {
    /** Workflows kept in memory, each with a thread. Any other is replayed from its short history when needed. */
    private static final int CACHED_WORKFLOWS = 600;

    /**
     * What its flags say.
     *
     * @param serialControllers those that get one call at a time from this worker, whatever the volume
     * @param fenceAfter how long a node may be unreachable before it is fenced unasked; absent for never
     */
    public record Settings(
            ClusterId cluster,
            Map<PluginName, Path> controllers,
            Set<PluginName> serialControllers,
            Duration rpcTimeout,
            @Nullable Duration fenceAfter,
            Duration probeInterval,
            @Nullable Path secretsDir,
            SecretKeys keys) {}

    private final WorkerRuntime crew;

    private ClusterWorker(WorkerRuntime crew) {
        this.crew = crew;
    }

    /** Returns at once, and waits for Temporal and the controllers in the background. */
    public static ClusterWorker start(Settings settings, TemporalConnection temporal, MeterRegistry registry) {
        ClusterId cluster = settings.cluster();
        EntityClient entities = temporal.entities();
        LogScope scope = new LogScope(cluster, null);
        String identity = ProcessHandle.current().pid() + "@" + hostName();
        WorkerRuntime crew = new WorkerRuntime(
                temporal,
                WorkerFactoryOptions.newBuilder()
                        .setWorkflowCacheSize(CACHED_WORKFLOWS)
                        .setMaxWorkflowThreadCount(3 * CACHED_WORKFLOWS)
                        .build(),
                scope,
                registry,
                identity);
        HeartbeatLoop presence = new HeartbeatLoop(
                temporal,
                identity,
                Stream.concat(
                                Stream.of(TaskQueues.cluster(cluster)),
                                settings.controllers().keySet().stream()
                                        .map(name -> TaskQueues.controller(cluster, name)))
                        .toList());

        SecretResolver vault = new SecretResolver(settings.keys(), settings.secretsDir());
        List<PluginConnection> controllers = new ArrayList<>();
        settings.controllers().forEach((name, socket) -> {
            PluginConnection plugin = crew.watch(
                    new PluginConnection.Settings(
                            name,
                            socket,
                            StepKind.Side.CONTROLLER,
                            settings.probeInterval(),
                            driver -> PluginConnection.Need.NO),
                    presence::nudge);
            CsiCaller caller =
                    new CsiCaller(plugin, vault, settings.serialControllers().contains(name), scope);
            crew.serve(
                    TaskQueues.controller(cluster, name),
                    crew.options(),
                    new CsiControllerActivities(caller),
                    new CsiStorageActivities(caller, entities));
            controllers.add(plugin);
        });
        Workflows.register(
                crew.serve(TaskQueues.cluster(cluster), workflowOptions(crew), new TemporalClusterActivities(entities)),
                new AttachmentLog(scope, registry));

        crew.spawn("presence", () -> {
            if (Namespace.awaitUsable(temporal)) {
                presence.keep(new ClusterReporter(settings, temporal, identity, controllers, crew::startPolling));
            }
        });
        Duration fenceAfter = settings.fenceAfter();
        if (fenceAfter != null) {
            crew.spawn("dead-node-watch", new DeadNodeWatch(scope, entities, fenceAfter));
        }
        return new ClusterWorker(crew);
    }

    /** Completes, and only exceptionally, if the worker cannot go on. */
    public CompletableFuture<Void> failure() {
        return crew.failure();
    }

    /** Lets the calls that are out finish. */
    @Override
    public void close() {
        crew.close();
    }

    private static WorkerOptions.Builder workflowOptions(WorkerRuntime crew) {
        return crew.options()
                // How long a dead worker's workflows wait before another takes them.
                .setStickyQueueScheduleToStartTimeout(Duration.ofSeconds(2))
                // A task's timeout runs from when it is taken, so a worker takes no more than it can do at once.
                .setMaxConcurrentWorkflowTaskExecutionSize(
                        Math.max(16, 4 * Runtime.getRuntime().availableProcessors()))
                .setMaxConcurrentWorkflowTaskPollers(8)
                // The first task on a cold, busy machine loads its classes for more than the default second.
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
