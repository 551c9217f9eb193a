package berth.activities.plugin;

import static java.util.Objects.requireNonNull;

import berth.model.csi.Fingerprint;
import berth.model.id.PluginName;
import berth.temporal.Threads;
import berth.workflows.info.NodePlugin;
import berth.workflows.info.PluginHealth;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.StepKind;
import io.grpc.Channel;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A lasting connection to one socket of a CSI driver. Its capabilities are read once each time the plugin starts, and
 * from then on it is only probed. A dropped connection counts as a restart.
 */
public final class PluginConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PluginConnection.class);
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(250);
    private static final Duration SECOND = Duration.ofSeconds(1);

    /** Whether NodeGetInfo is to be called. A driver need not serve it unless its controller publishes. */
    public enum NodeInfoNeed {
        YES,
        NO,
        NOT_KNOWN_YET
    }

    /** {@code needsNodeInfo} may block briefly. */
    public record Settings(
            PluginName name,
            Path socket,
            StepKind.Side side,
            Duration probeInterval,
            Function<Fingerprint, NodeInfoNeed> needsNodeInfo) {
        public static Settings ofController(PluginName name, Path socket, Duration probeInterval) {
            return new Settings(name, socket, StepKind.Side.CONTROLLER, probeInterval, driver -> NodeInfoNeed.NO);
        }
    }

    private final Settings settings;
    private final ManagedChannel channel;
    private final PluginDiscovery discovery;
    private final Runnable onChange;
    private final Semaphore wakeUps = new Semaphore(0);
    private final AtomicBoolean disconnected = new AtomicBoolean();

    private volatile PluginHealth health = new PluginHealth(false, "it has not been asked yet.", null, 0);
    private volatile NodePlugin.@Nullable Identity identity;
    private volatile @Nullable Integer processId;
    private volatile boolean yields;
    private volatile boolean pollsRefused;
    private final UnaryOperator<Runnable> scope;
    private final AtomicBoolean started = new AtomicBoolean();

    /** Completed while calls may be sent. */
    private volatile CompletableFuture<Fingerprint> callable = new CompletableFuture<>();

    // Only the plugin's own thread uses the fields below.
    private @Nullable Fingerprint fingerprint;
    private long start;
    private boolean nodeInfoCurrent;
    private Instant probeAt = Instant.MIN;
    private boolean ready;
    private @Nullable String probeError;
    private Instant discoverAt = Instant.MIN;
    private int discoveryFailures;
    private @Nullable String discoveryError;

    /** {@code onChange} is called on the plugin's thread, and must not block. {@code scope} wraps that thread's task. */
    public PluginConnection(
            Settings settings, MeterRegistry registry, Tags tags, UnaryOperator<Runnable> scope, Runnable onChange) {
        this.scope = scope;
        this.settings = settings;
        this.onChange = onChange;
        channel = PluginChannel.open(
                settings.socket(),
                new CallMetrics(registry, tags.and("plugin", settings.name().value())),
                pid -> processId = pid);
        discovery = new PluginDiscovery(channel);
    }

    /** Begins to watch the socket, which need not exist yet. Otherwise the first call does that. */
    public void start() {
        if (started.compareAndSet(false, true)) {
            followConnection(ConnectivityState.IDLE);
            Threads.start("plugin-" + name(), scope.apply(this::watch));
        }
    }

    public boolean isStarted() {
        return started.get();
    }

    public PluginName name() {
        return settings.name();
    }

    public PluginHealth health() {
        return pollsRefused && health.healthy() ? health.withPollsRefused() : health;
    }

    public void pollsRefused(boolean refused) {
        boolean began = refused && !pollsRefused;
        pollsRefused = refused;
        if (began) {
            LOG.warn(
                    "Plugin {} gets no calls: {}",
                    name(),
                    health.withPollsRefused().message());
        }
    }

    public NodePlugin.@Nullable Identity identity() {
        return identity;
    }

    /** The process that last answered at the socket; 0 if this process cannot see it. */
    public Optional<Integer> processId() {
        return Optional.ofNullable(processId);
    }

    /** Whether its calls are left to another worker, whose socket of the same plugin is healthy. */
    public boolean yields() {
        return yields;
    }

    public void yieldToOthers(boolean toOthers) {
        yields = toOthers;
    }

    public Channel channel() {
        return channel;
    }

    /** Waits up to a second for the plugin to be connected and ready. Empty if it is not. */
    public Optional<Fingerprint> awaitCallable() {
        start();
        return Optional.ofNullable(callable.copy()
                .completeOnTimeout(null, SECOND.toMillis(), TimeUnit.MILLISECONDS)
                .join());
    }

    @Override
    public void close() {
        channel.shutdownNow();
        wakeUps.release();
    }

    private void followConnection(ConnectivityState last) {
        channel.notifyWhenStateChanged(last, () -> {
            ConnectivityState state = channel.getState(false);
            if (last == ConnectivityState.READY) {
                disconnected.set(true);
            }
            if (last == ConnectivityState.READY || state == ConnectivityState.READY) {
                wakeUps.release();
            }
            if (state != ConnectivityState.SHUTDOWN) {
                followConnection(state);
            }
        });
    }

    private void watch() {
        try {
            while (!channel.isShutdown()) {
                Instant next = refresh();
                if (wakeUps.tryAcquire(Duration.between(Instant.now(), next).toMillis() + 1, TimeUnit.MILLISECONDS)
                        && !health.healthy()) {
                    probeAt = Instant.MIN;
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    /** Probes and discovers if either is due, and returns the time at which one is due next. */
    private Instant refresh() {
        if (disconnected.getAndSet(false)) {
            resetDiscovery();
        }
        if (!Instant.now().isBefore(probeAt)) {
            probe();
        }
        if (ready && !Instant.now().isBefore(discoverAt)) {
            discover();
        }
        updateHealth();
        return ready && discoverAt.isBefore(probeAt) ? discoverAt : probeAt;
    }

    private void resetDiscovery() {
        suspendCalls();
        fingerprint = null;
        nodeInfoCurrent = false;
        ready = false;
        discoveryFailures = 0;
        discoveryError = null;
        probeAt = Instant.MIN;
        discoverAt = Instant.MIN;
    }

    private void probe() {
        Duration wait = RETRY_INTERVAL;
        try {
            // gRPC would wait ever longer between its attempts to connect.
            channel.resetConnectBackoff();
            ready = discovery.probe();
            probeError = ready ? null : "it answers Probe with ready = false.";
            wait = ready ? settings.probeInterval() : wait;
            if (!ready) {
                suspendCalls();
            }
        } catch (PluginDiscovery.FailedCall failed) {
            // Calls are not suspended: a plugin whose Probe fails may still be able to unmount.
            ready = false;
            probeError = Files.exists(settings.socket())
                    ? failed.getMessage()
                    : "there is no socket at " + settings.socket() + ". Start the plugin, or correct its endpoint.";
            wait = failed.action() == RetryTable.Action.RETRY ? wait : SECOND;
        }
        probeAt = Instant.now().plus(wait);
    }

    private void discover() {
        try {
            if (fingerprint == null) {
                fingerprint = discovery.fingerprint(settings.side());
                start = Math.max(start + 1, System.currentTimeMillis());
            }
            NodeInfoNeed need =
                    nodeInfoCurrent ? NodeInfoNeed.NO : settings.needsNodeInfo().apply(fingerprint);
            if (need == NodeInfoNeed.YES) {
                identity = discovery.nodeInfo();
                nodeInfoCurrent = true;
            }
            discoveryError = null;
            // Ask again later: a new controller may publish volumes, and then it needs the node ID.
            discoverAt = nodeInfoCurrent
                    ? Instant.MAX
                    : Instant.now().plus(need == NodeInfoNeed.NOT_KNOWN_YET ? SECOND : settings.probeInterval());
        } catch (PluginDiscovery.FailedCall failed) {
            RetryTable.Action action = failed.action();
            discoveryError = failed.getMessage()
                    + (action == RetryTable.Action.FAIL ? " It is asked again once it restarts." : "");
            discoverAt = action == RetryTable.Action.FAIL
                    ? Instant.MAX
                    : Instant.now()
                            .plus(
                                    action == RetryTable.Action.RETRY
                                            ? RETRY_INTERVAL
                                            : RetryTable.backoff(++discoveryFailures));
        }
    }

    private void updateHealth() {
        if (ready && fingerprint != null) {
            callable.complete(fingerprint);
        }
        PluginHealth before = health;
        String error = ready ? discoveryError : probeError;
        health = new PluginHealth(
                ready && fingerprint != null && error == null,
                error,
                fingerprint == null ? before.fingerprint() : fingerprint,
                start);
        if (channel.isShutdown()) {
            return;
        }
        if (health.healthy() && !before.healthy()) {
            LOG.info(
                    "Plugin {} at {} is ready: {} {}",
                    name(),
                    settings.socket(),
                    requireNonNull(fingerprint).driver(),
                    fingerprint.version());
        } else if (!health.sameKindAs(before)) {
            LOG.warn("Waiting for plugin {}: {}", name(), error);
        }
        onChange.run();
    }

    private void suspendCalls() {
        if (callable.isDone()) {
            callable = new CompletableFuture<>();
        }
    }
}
