package berth.worker;

import static java.util.Objects.requireNonNull;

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
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A running worker of either kind: its plugin connections, pollers and background threads, stopped in order. */
public final class WorkerRuntime implements AutoCloseable {
    /** Calls that may block in one plugin at once. Each holds a thread; more wait in the task queue. */
    private static final int CALLS_PER_PLUGIN = 512;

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
    private final List<ServedPlugin> plugins = new CopyOnWriteArrayList<>();
    private final Map<PluginConnection, Gauge> gauges = new ConcurrentHashMap<>();
    private final Map<WorkerFactory, String> queues = new ConcurrentHashMap<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final List<Runnable> closeActions = new ArrayList<>();
    private final CompletableFuture<Void> failure = new CompletableFuture<>();
    private boolean polling;
    private boolean stopped;

    WorkerRuntime(
            TemporalConnection temporal,
            WorkerFactoryOptions options,
            LogScope scope,
            MeterRegistry registry,
            String identity,
            Supplier<List<String>> heartbeatQueues) {
        this.temporal = temporal;
        this.factory = WorkerFactory.newInstance(temporal.client(), options);
        this.heartbeats = new HeartbeatLoop(
                temporal.settings().address(),
                () -> {
                    startPollers();
                    plugins.forEach(each -> each.connection()
                            .pollsRefused(temporal.pollsRefused(queues.getOrDefault(each.pollers(), ""))));
                    Liveness.beat(temporal.client(), identity, heartbeatQueues.get());
                },
                () -> Namespace.requireUsable(temporal),
                InstantSource.system());
        this.scope = scope;
        this.registry = registry;
        this.identity = identity;
    }

    /** It is not started. */
    PluginConnection connect(PluginConnection.Settings settings) {
        return new PluginConnection(
                settings, registry, Tags.of("cluster", scope.cluster().value()), scope::around, heartbeats::wake);
    }

    /** The pollers of one plugin's task queue, which {@link #admit} starts. */
    WorkerFactory pollers(String queue, int polls, Object... activities) {
        WorkerFactory pollers = WorkerFactory.newInstance(temporal.client());
        serve(pollers, queue, options(polls), activities);
        queues.put(pollers, queue);
        return pollers;
    }

    /** Watches a plugin from now on, whether or not Temporal is reachable. */
    void admit(ServedPlugin plugin) {
        PluginConnection connection = plugin.connection();
        gauges.put(
                connection,
                Gauge.builder(
                                "berth.plugin.healthy",
                                connection,
                                watched -> watched.health().healthy() ? 1 : 0)
                        .description("Whether the plugin answers Probe as ready")
                        .tags(
                                "cluster",
                                scope.cluster().value(),
                                "plugin",
                                connection.name().value(),
                                "node",
                                scope.node() == null ? "" : scope.node().value())
                        .register(registry));
        plugins.add(plugin);
        connection.start();
        heartbeats.beatNow();
    }

    /** Lets its calls in flight finish first. */
    void retire(ServedPlugin plugin) {
        plugins.remove(plugin);
        queues.remove(plugin.pollers());
        registry.remove(requireNonNull(gauges.remove(plugin.connection())));
        heartbeats.wake();
        stop(List.of(plugin.pollers()));
        disconnect(plugin);
    }

    /** Each of the {@code polls} is a long poll, which counts against a limit of Temporal's. */
    WorkerOptions.Builder options(int polls) {
        return WorkerOptions.newBuilder()
                .setIdentity(identity)
                .setMaxConcurrentActivityExecutionSize(CALLS_PER_PLUGIN)
                .setMaxConcurrentActivityTaskPollers(polls)
                // A cancellation arrives only in the answer to a heartbeat, so send every one.
                .setMaxHeartbeatThrottleInterval(ActivityHeartbeat.INTERVAL.dividedBy(2))
                .setAllowActivityHeartbeatDuringShutdown(true)
                .setDisableEagerExecution(true);
    }

    Worker serve(String queue, WorkerOptions.Builder options, Object... activities) {
        return serve(factory, queue, options, activities);
    }

    /** Throws a Refusal while Temporal is unreachable. Plugins that come later start with the next heartbeat. */
    synchronized void startPolling() {
        polling = true;
        startPollers();
    }

    void registerAgain() {
        heartbeats.registerAgain();
    }

    synchronized void stopPolling() {
        stopped = true;
        factories().forEach(WorkerFactory::suspendPolling);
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
                    stopPolling();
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
        synchronized (this) {
            stopped = true;
        }
        stop(factories());
        plugins.forEach(WorkerRuntime::disconnect);
        closeActions.forEach(Runnable::run);
    }

    private List<WorkerFactory> factories() {
        return Stream.concat(Stream.of(factory), plugins.stream().map(ServedPlugin::pollers))
                .toList();
    }

    private synchronized void startPollers() {
        try {
            factories().stream()
                    .filter(each -> polling && !stopped && !each.isStarted() && !each.isShutdown())
                    .forEach(WorkerFactory::start);
        } catch (StatusRuntimeException e) {
            throw ProblemCode.UNAVAILABLE.refusal(
                    "Temporal answered %s.", e.getStatus().getCode());
        }
    }

    private static Worker serve(
            WorkerFactory pollers, String queue, WorkerOptions.Builder options, Object... activities) {
        Worker worker = pollers.newWorker(queue, options.build());
        PingActivity pong = () -> {};
        worker.registerActivitiesImplementations(
                Stream.concat(Stream.of(pong), Stream.of(activities)).toArray());
        return worker;
    }

    private static void stop(List<WorkerFactory> factories) {
        List<WorkerFactory> started =
                factories.stream().filter(WorkerFactory::isStarted).toList();
        Instant end = Instant.now().plus(LONGEST_SHUTDOWN);
        started.forEach(WorkerFactory::shutdown);
        started.forEach(each -> each.awaitTermination(
                Math.max(0, Duration.between(Instant.now(), end).toMillis()), TimeUnit.MILLISECONDS));
    }

    private static void disconnect(ServedPlugin plugin) {
        plugin.connection().close();
        plugin.controller().close();
    }
}
