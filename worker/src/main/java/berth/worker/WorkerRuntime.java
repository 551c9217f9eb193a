package berth.worker;

import berth.activities.call.ActivityHeartbeat;
import berth.activities.call.LogScope;
import berth.activities.plugin.PluginConnection;
import berth.model.problem.ProblemCode;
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
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** What the two kinds of worker share: plugins, pollers and background threads, started and stopped in order. */
final class WorkerRuntime {
    /** Calls that may block in one plugin at once. Each holds a thread; more wait in the task queue. */
    static final int CALLS_PER_PLUGIN = 512;

    /** Two for each of a queue's four partitions. With one, it and its task are both forwarded to the first partition. */
    private static final int POLLERS_PER_PLUGIN = 8;

    /** The default deadline of a call, and some. */
    private static final Duration LONGEST_SHUTDOWN = Duration.ofSeconds(135);

    /** A background task. It ends when its thread is interrupted. */
    interface Duty {
        void run() throws InterruptedException;
    }

    private final WorkerFactory factory;
    private final LogScope scope;
    private final MeterRegistry registry;
    private final String identity;
    private final List<PluginConnection> plugins = new ArrayList<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> failure = new CompletableFuture<>();

    WorkerRuntime(
            TemporalConnection temporal,
            WorkerFactoryOptions options,
            LogScope scope,
            MeterRegistry registry,
            String identity) {
        this.factory = WorkerFactory.newInstance(temporal.client(), options);
        this.scope = scope;
        this.registry = registry;
        this.identity = identity;
    }

    /** Watches a plugin from now on, whether or not Temporal is there. */
    PluginConnection watch(PluginConnection.Settings settings, Runnable onChange) {
        Tags tags = Tags.of("cluster", scope.cluster().value());
        PluginConnection plugin = new PluginConnection(settings, registry, tags, onChange);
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

    WorkerOptions.Builder options() {
        return WorkerOptions.newBuilder()
                .setIdentity(identity)
                .setMaxConcurrentActivityExecutionSize(CALLS_PER_PLUGIN)
                .setMaxConcurrentActivityTaskPollers(POLLERS_PER_PLUGIN)
                // Each heartbeat that is sent can bring a cancellation back.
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

    /** Throws {@link Refusal} while Temporal is away. Does nothing the second time. */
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

    void spawn(String name, Duty duty) {
        threads.add(Threads.start(name, scope.around(() -> {
            try {
                duty.run();
            } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException e) {
                // A worker that has silently lost one of its duties is worse than one that stops.
                if (!Thread.currentThread().isInterrupted()) {
                    factory.suspendPolling();
                    failure.completeExceptionally(e);
                }
            }
        })));
    }

    CompletableFuture<Void> failure() {
        return failure;
    }

    /** Takes no more tasks, and lets the calls that are out finish. Nothing is unmounted. */
    void close() {
        threads.forEach(Thread::interrupt);
        if (factory.isStarted()) {
            factory.shutdown();
            factory.awaitTermination(LONGEST_SHUTDOWN.toSeconds(), TimeUnit.SECONDS);
        }
        plugins.forEach(PluginConnection::close);
    }
}
