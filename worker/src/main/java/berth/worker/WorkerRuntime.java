package berth.worker;

import berth.activities.call.ActivityHeartbeat;
import berth.activities.call.LogScope;
import berth.activities.plugin.PluginConnection;
import berth.model.problem.ProblemCode;
import berth.temporal.Liveness;
import berth.temporal.Namespace;
import berth.temporal.TemporalConnection;
import berth.temporal.Threads;
import berth.workflows.activity.PingActivity;
import io.grpc.StatusRuntimeException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A running worker of either kind: its plugin connections, pollers and background threads, stopped in order. */
public final class WorkerRuntime implements AutoCloseable {
    /** Calls that may block in one plugin at once. Each holds a thread; more wait in the task queue. */
    private static final int CALLS_PER_PLUGIN = 512;

    /** Two for each of a queue's four partitions. With fewer, Temporal must forward polls and tasks between them. */
    private static final int POLLERS_PER_PLUGIN = 8;

    /** A little longer than the default deadline of a call. */
    private static final Duration LONGEST_SHUTDOWN = Duration.ofSeconds(135);

    /** Ends when its thread is interrupted. */
    interface BackgroundTask {
        void run() throws InterruptedException;
    }

    private final TemporalConnection temporal;
    private final WorkerFactory factory;
    private final HeartbeatLoop heartbeats;
    private final LogScope scope;
    private final MeterRegistry registry;
    private final String identity;
    private final List<PluginConnection> plugins = new ArrayList<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final List<Runnable> closeActions = new ArrayList<>();
    private final CompletableFuture<Void> failure = new CompletableFuture<>();

    WorkerRuntime(
            TemporalConnection temporal,
            WorkerFactoryOptions options,
            LogScope scope,
            MeterRegistry registry,
            String identity,
            List<String> heartbeatQueues) {
        this.temporal = temporal;
        this.factory = WorkerFactory.newInstance(temporal.client(), options);
        this.heartbeats = new HeartbeatLoop(
                temporal.settings().address(),
                () -> Liveness.beat(temporal.client(), identity, heartbeatQueues),
                () -> Namespace.requireUsable(temporal),
                InstantSource.system());
        this.scope = scope;
        this.registry = registry;
        this.identity = identity;
    }

    /** Watches a plugin from now on, whether or not Temporal is reachable. */
    PluginConnection connect(PluginConnection.Settings settings) {
        Tags tags = Tags.of("cluster", scope.cluster().value());
        PluginConnection plugin = new PluginConnection(settings, registry, tags, heartbeats::wake);
        Gauge.builder(
                        "berth.plugin.healthy",
                        plugin,
                        watched -> watched.health().healthy() ? 1 : 0)
                .description("Whether the plugin answers Probe as ready")
                .tags(tags.and(
                        "plugin",
                        settings.name().value(),
                        "node",
                        scope.node() == null ? "" : scope.node().value()))
                .register(registry);
        plugins.add(plugin);
        plugin.start(scope::around);
        return plugin;
    }

    List<PluginConnection> plugins() {
        return List.copyOf(plugins);
    }

    WorkerOptions.Builder options() {
        return WorkerOptions.newBuilder()
                .setIdentity(identity)
                .setMaxConcurrentActivityExecutionSize(CALLS_PER_PLUGIN)
                .setMaxConcurrentActivityTaskPollers(POLLERS_PER_PLUGIN)
                // A cancellation arrives only in the answer to a heartbeat, so send every one.
                .setMaxHeartbeatThrottleInterval(ActivityHeartbeat.INTERVAL.dividedBy(2))
                .setAllowActivityHeartbeatDuringShutdown(true)
                .setDisableEagerExecution(true);
    }

    Worker serve(String queue, WorkerOptions.Builder options, Object... activities) {
        Worker worker = factory.newWorker(queue, options.build());
        PingActivity pong = () -> {};
        worker.registerActivitiesImplementations(
                Stream.concat(Stream.of(pong), Stream.of(activities)).toArray());
        return worker;
    }

    /** Throws a Refusal while Temporal is unreachable. Does nothing the second time. */
    void startPolling() {
        if (!factory.isStarted() && !factory.isShutdown()) {
            try {
                factory.start();
            } catch (StatusRuntimeException e) {
                throw ProblemCode.UNAVAILABLE.refusal(
                        "Temporal answered %s.", e.getStatus().getCode());
            }
        }
    }

    void registerAgain() {
        heartbeats.registerAgain();
    }

    void stopPolling() {
        factory.suspendPolling();
    }

    /** Waits in the background for Temporal to be usable, and from then on sends heartbeats and reports. */
    void startReporting(Reporter reporter) {
        runInBackground("heartbeat", () -> {
            if (Namespace.awaitUsable(temporal)) {
                heartbeats.run(reporter);
            }
        });
    }

    void runInBackground(String name, BackgroundTask task) {
        threads.add(Threads.start(name, scope.around(() -> {
            try {
                task.run();
            } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException e) {
                // Stop the whole worker: without this task it would look healthy and not be.
                if (!Thread.currentThread().isInterrupted()) {
                    factory.suspendPolling();
                    failure.completeExceptionally(e);
                }
            }
        })));
    }

    /** {@code action} runs once the last call has ended. */
    void onClose(Runnable action) {
        closeActions.add(action);
    }

    /** Completes, and only exceptionally, if the worker cannot go on. */
    public CompletableFuture<Void> failure() {
        return failure;
    }

    /** Takes no more tasks, and lets the calls in flight finish. Nothing is unmounted. */
    @Override
    public void close() {
        threads.forEach(Thread::interrupt);
        if (factory.isStarted()) {
            factory.shutdown();
            factory.awaitTermination(LONGEST_SHUTDOWN.toSeconds(), TimeUnit.SECONDS);
        }
        plugins.forEach(PluginConnection::close);
        closeActions.forEach(Runnable::run);
    }
}
