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
 * One socket of a CSI driver, on one kept channel. It is fingerprinted once per start and then only probed. A lost
 * connection is what shows a restart. None of this writes any history.
 */
public final class PluginConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PluginConnection.class);
    private static final Duration WHILE_UNHEALTHY = Duration.ofMillis(250);
    private static final Duration SECOND = Duration.ofSeconds(1);

    /** Whether NodeGetInfo is to be called. A driver need not serve it unless its controller publishes. */
    public enum Need {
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
            Function<Fingerprint, Need> needsNodeInfo) {}

    private final Settings settings;
    private final ManagedChannel channel;
    private final PluginDiscovery discovery;
    private final Runnable onChange;
    private final Semaphore nudges = new Semaphore(0);
    private final AtomicBoolean disconnected = new AtomicBoolean();

    private volatile PluginHealth health = new PluginHealth(false, "it has not been asked yet.", null, 0);
    private volatile NodePlugin.@Nullable Identity identity;
    /** Completed while calls may be sent. */
    private volatile CompletableFuture<Fingerprint> callable = new CompletableFuture<>();

    // The rest belongs to the thread.
    private @Nullable Fingerprint fingerprint;
    private long start;
    private boolean nodeInfoCurrent;
    private Instant probeAt = Instant.MIN;
    private boolean ready;
    private @Nullable String probeComplaint;
    private Instant discoverAt = Instant.MIN;
    private int refusals;
    private @Nullable String discoveryComplaint;

    /** {@code onChange} is called on the plugin's thread, and must not block. */
    public PluginConnection(Settings settings, MeterRegistry registry, Tags tags, Runnable onChange) {
        this.settings = settings;
        this.onChange = onChange;
        channel = PluginChannel.open(
                settings.socket(),
                new CallMetrics(registry, tags.and("plugin", settings.name().value())));
        discovery = new PluginDiscovery(channel);
    }

    /** Begins to watch the socket, which need not exist yet. {@code scope} wraps the thread's task. */
    public void start(UnaryOperator<Runnable> scope) {
        followConnection(ConnectivityState.IDLE);
        Threads.start("plugin-" + name(), scope.apply(this::watch));
    }

    public PluginName name() {
        return settings.name();
    }

    public PluginHealth health() {
        return health;
    }

    public NodePlugin.@Nullable Identity identity() {
        return identity;
    }

    public Channel channel() {
        return channel;
    }

    /** Empty unless the plugin is connected and has finished starting, or is so within a second. */
    public Optional<Fingerprint> awaitCallable() {
        return Optional.ofNullable(callable.copy()
                .completeOnTimeout(null, SECOND.toMillis(), TimeUnit.MILLISECONDS)
                .join());
    }

    @Override
    public void close() {
        channel.shutdownNow();
        nudges.release();
    }

    private void followConnection(ConnectivityState last) {
        channel.notifyWhenStateChanged(last, () -> {
            ConnectivityState state = channel.getState(false);
            if (last == ConnectivityState.READY) {
                disconnected.set(true);
            }
            if (last == ConnectivityState.READY || state == ConnectivityState.READY) {
                nudges.release();
            }
            if (state != ConnectivityState.SHUTDOWN) {
                followConnection(state);
            }
        });
    }

    private void watch() {
        try {
            while (!channel.isShutdown()) {
                Instant next = look();
                if (nudges.tryAcquire(Duration.between(Instant.now(), next).toMillis() + 1, TimeUnit.MILLISECONDS)
                        && !health.healthy()) {
                    probeAt = Instant.MIN;
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns when to look again. */
    private Instant look() {
        if (disconnected.getAndSet(false)) {
            forgetStart();
        }
        if (!Instant.now().isBefore(probeAt)) {
            probe();
        }
        if (ready && !Instant.now().isBefore(discoverAt)) {
            discover();
        }
        publish();
        return ready && discoverAt.isBefore(probeAt) ? discoverAt : probeAt;
    }

    private void forgetStart() {
        suspendCalls();
        fingerprint = null;
        nodeInfoCurrent = false;
        ready = false;
        refusals = 0;
        discoveryComplaint = null;
        probeAt = Instant.MIN;
        discoverAt = Instant.MIN;
    }

    private void probe() {
        Duration wait = WHILE_UNHEALTHY;
        try {
            // gRPC would wait ever longer between its attempts to connect.
            channel.resetConnectBackoff();
            ready = discovery.probe();
            probeComplaint = ready ? null : "it answers Probe with ready = false.";
            wait = ready ? settings.probeInterval() : wait;
            if (!ready) {
                suspendCalls();
            }
        } catch (PluginDiscovery.Failed failed) {
            // Calls go on while the connection does: an undo may well work on a plugin whose Probe does not.
            ready = false;
            probeComplaint = Files.exists(settings.socket())
                    ? failed.getMessage()
                    : "there is no socket at " + settings.socket() + ". Start the plugin, or correct its endpoint.";
            wait = RetryTable.rule(failed.rpc(), failed.code()).action() == RetryTable.Action.RETRY ? wait : SECOND;
        }
        probeAt = Instant.now().plus(wait);
    }

    private void discover() {
        try {
            if (fingerprint == null) {
                fingerprint = discovery.fingerprint(settings.side());
                start = Math.max(start + 1, System.currentTimeMillis());
            }
            Need need = nodeInfoCurrent ? Need.NO : settings.needsNodeInfo().apply(fingerprint);
            if (need == Need.YES) {
                identity = discovery.nodeInfo();
                nodeInfoCurrent = true;
            }
            discoveryComplaint = null;
            // A controller that is replaced may begin to publish.
            discoverAt = nodeInfoCurrent
                    ? Instant.MAX
                    : Instant.now().plus(need == Need.NOT_KNOWN_YET ? SECOND : settings.probeInterval());
        } catch (PluginDiscovery.Failed failed) {
            RetryTable.Action action =
                    RetryTable.rule(failed.rpc(), failed.code()).action();
            discoveryComplaint = failed.getMessage()
                    + (action == RetryTable.Action.FAIL ? " It is asked again once it restarts." : "");
            discoverAt = action == RetryTable.Action.FAIL
                    ? Instant.MAX
                    : Instant.now()
                            .plus(action == RetryTable.Action.RETRY ? WHILE_UNHEALTHY : RetryTable.backoff(++refusals));
        }
    }

    private void publish() {
        if (ready && fingerprint != null) {
            callable.complete(fingerprint);
        }
        PluginHealth before = health;
        String complaint = ready ? discoveryComplaint : probeComplaint;
        health = new PluginHealth(
                ready && fingerprint != null && complaint == null,
                complaint,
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
            LOG.warn("Waiting for plugin {}: {}", name(), complaint);
        }
        onChange.run();
    }

    private void suspendCalls() {
        if (callable.isDone()) {
            callable = new CompletableFuture<>();
        }
    }
}
