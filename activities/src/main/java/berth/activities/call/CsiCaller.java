package berth.activities.call;

import berth.activities.plugin.DriverErrors;
import berth.activities.plugin.PluginConnection;
import berth.activities.secret.ResolvedSecrets;
import berth.activities.secret.SecretResolver;
import berth.model.csi.CallError;
import berth.model.csi.CsiRpc;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.problem.Refusal;
import berth.model.secret.Credentials;
import berth.model.spec.MountOptions;
import berth.workflows.protocol.RefusalFailures;
import berth.workflows.protocol.StepReports;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.step.VolumeOnNode;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.grpc.Channel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.activity.Activity;
import io.temporal.failure.ApplicationFailure;
import java.time.Instant;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the calls to one plugin from activities: one at a time for each volume, each with a deadline. */
public final class CsiCaller {
    private static final Logger LOG = LoggerFactory.getLogger(CsiCaller.class);

    private final PluginConnection plugin;
    private final SecretResolver resolver;
    private final ControllerTurns turns;
    private final FreezeGate gate;
    private final LogScope scope;
    private final LoadingCache<String, Lock> locks =
            CacheBuilder.newBuilder().weakValues().build(CacheLoader.from(() -> new ReentrantLock(true)));

    public CsiCaller(
            PluginConnection plugin, SecretResolver resolver, ControllerTurns turns, FreezeGate gate, LogScope scope) {
        this.gate = gate;
        this.plugin = plugin;
        this.resolver = resolver;
        this.turns = turns;
        this.scope = scope;
    }

    public PluginName plugin() {
        return plugin.name();
    }

    /** Runs an attempt of a step. Any failure is thrown as an ApplicationFailure with a {@link StepFailure}. */
    public <R> R runStep(StepKind kind, SendWindow window, VolumeId volume, Function<StepAttempt, R> calls) {
        StepAttempt attempt = new StepAttempt(kind, window, plugin, resolver, Activity.getExecutionContext());
        try {
            return attempt.run(locks.getUnchecked(volume.value()), "volume " + volume, locked -> {
                gate.holds(kind, window).ifPresent(why -> {
                    throw CallNotSentException.held(why);
                });
                return turns.take(window, () -> calls.apply(locked));
            });
        } catch (ApplicationFailure failure) {
            scope.about(volume, null, () -> LOG.warn("{} [{}]", failure.getOriginalMessage(), failure.getType()));
            throw failure;
        }
    }

    /** For a {@link #query}. Secrets that cannot be read refuse the question. */
    public ResolvedSecrets secretsOf(Credentials credentials) {
        try {
            return resolver.resolve(credentials, MountOptions.NONE);
        } catch (Refusal unreadable) {
            throw RefusalFailures.toFailure(unreadable);
        }
    }

    /** Makes a read-only call, which needs neither a send window nor a record of its progress. */
    public <R> R query(CsiRpc rpc, Supplier<ResolvedSecrets> secrets, Function<Channel, R> call) {
        StepFailure.Cause cause = StepFailure.Cause.PLUGIN_AWAY;
        Status status = Status.UNAVAILABLE.withDescription(plugin.health().message());
        try {
            if (plugin.awaitCallable().isPresent()) {
                return ActivityHeartbeat.during(() -> call.apply(plugin.channel()));
            }
        } catch (StatusRuntimeException e) {
            cause = StepFailure.Cause.ANSWERED;
            status = e.getStatus();
        }
        CallError error = new CallError(
                rpc.wireName(),
                DriverErrors.code(status),
                DriverErrors.shorten(secrets.get().redact(DriverErrors.text(status))),
                Instant.now());
        throw StepReports.toFailure(
                new StepFailure(
                        cause, error, Activity.getExecutionContext().getInfo().getAttempt(), 0, 0, false, false, null),
                "plugin " + plugin.name(),
                false);
    }

    /** Like {@link #query}, but fails with ABORTED while another call for the volume is in flight. */
    public <R> R queryVolume(VolumeOnNode site, CsiRpc rpc, BiFunction<Channel, ResolvedSecrets, R> call) {
        ResolvedSecrets secrets = resolver.resolveReadable(site.credentials(), site.mount());
        Lock lock = locks.getUnchecked(site.volume().value());
        return query(rpc, () -> secrets, channel -> {
            if (!lock.tryLock()) {
                throw Status.ABORTED
                        .withDescription("berth has another call out for this volume")
                        .asRuntimeException();
            }
            try {
                return call.apply(channel, secrets);
            } finally {
                lock.unlock();
            }
        });
    }
}
