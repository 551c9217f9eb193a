package berth.activities.call;

import berth.activities.plugin.DriverErrors;
import berth.activities.plugin.PluginConnection;
import berth.activities.secret.ResolvedSecrets;
import berth.activities.secret.SecretResolver;
import berth.csi.v1.ControllerGrpc;
import berth.csi.v1.NodeGrpc;
import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.model.csi.CsiRpc;
import berth.model.csi.Fingerprint;
import berth.model.problem.Refusal;
import berth.model.secret.Credentials;
import berth.model.spec.MountOptions;
import berth.workflows.protocol.StepReports;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.step.StepProgress;
import io.grpc.Deadline;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.AbstractStub;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.ActivityCompletionException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * One attempt of a step. It sends the step's calls in order and inside their send window, skips those that an earlier
 * attempt confirmed, and on failure reports which calls may have taken effect.
 */
public final class StepAttempt {
    /** Temporal retries an activity after about a second, however short the interval in its policy. */
    private static final Duration RETRY_DELAY = Duration.ofMillis(1500);

    private final StepKind kind;
    private final SendWindow window;
    private final PluginConnection plugin;
    private final SecretResolver resolver;
    private final ActivityExecutionContext activity;
    private final StepProgress earlier;

    private volatile int finished;
    private boolean sent;
    private Supplier<ResolvedSecrets> secrets = () -> ResolvedSecrets.NONE;
    private Predicate<CsiRpc> nothingMounted = rpc -> false;
    private Runnable beforeSending = () -> {};

    StepAttempt(
            StepKind kind,
            SendWindow window,
            PluginConnection plugin,
            SecretResolver resolver,
            ActivityExecutionContext activity) {
        this.kind = kind;
        this.window = window;
        this.plugin = plugin;
        this.resolver = resolver;
        this.activity = activity;
        int previous = activity.getInfo().getAttempt() - 1;
        // If the previous attempt left no heartbeat, any of its calls may have taken effect.
        earlier = activity.getHeartbeatDetails(StepProgress.class)
                .filter(progress -> progress.attempt() == previous)
                .orElse(new StepProgress(
                        previous, 0, previous == 0 ? 0 : kind.rpcs().size()));
    }

    /** The driver's current capabilities. Throws {@link CallNotSentException} if the plugin is not ready. */
    public Fingerprint driver() {
        if (plugin.yields()) {
            throw CallNotSentException.windowClosed(); // A fresh step follows at once, for the other worker.
        }
        return plugin.awaitCallable().orElseThrow(() -> CallNotSentException.pluginNotReady(plugin.health()));
    }

    /** Reads the secrets of the next call. They are also redacted from this attempt's errors, as are the volume's others. */
    public ResolvedSecrets resolveSecrets(Credentials credentials, MountOptions mount) {
        try {
            ResolvedSecrets resolved =
                    resolver.resolve(credentials.forCall(kind.rpcs().get(finished)), mount);
            secrets = () -> resolver.resolveReadable(credentials, mount).and(resolved);
            return resolved;
        } catch (Refusal unreadable) {
            throw CallNotSentException.unreadableSecrets(unreadable.problem().detail());
        }
    }

    /** For a call that sends no secrets: its error may still echo those of an earlier call. */
    public void redactOnly(Credentials credentials, MountOptions mount) {
        secrets = () -> resolver.resolveReadable(credentials, mount);
    }

    /** Sets the check that a failed undo call has left nothing mounted at its path. */
    public void verifyUndoWith(Predicate<CsiRpc> pathIsFree) {
        nothingMounted = pathIsFree;
    }

    /** Sets what is done once it is certain that a call will be sent. It may still throw to prevent that. */
    public void beforeSending(Runnable action) {
        beforeSending = action;
    }

    public ControllerGrpc.ControllerBlockingStub controller() {
        return send(ControllerGrpc.newBlockingStub(plugin.channel()));
    }

    public NodeGrpc.NodeBlockingStub node() {
        return send(NodeGrpc.newBlockingStub(plugin.channel()));
    }

    /** Makes the step's next call, unless an earlier attempt confirmed it. The retry table may count an error as OK. */
    public void perform(Runnable call) {
        CsiRpc rpc = kind.rpcs().get(finished);
        try {
            if (finished >= earlier.finished()) {
                call.run();
            }
        } catch (StatusRuntimeException e) {
            RetryTable.Action action =
                    RetryTable.rule(rpc, DriverErrors.code(e.getStatus())).action();
            if (action != RetryTable.Action.DONE && !(action == RetryTable.Action.VERIFY && nothingMounted.test(rpc))) {
                throw e;
            }
        }
        // Never advance past the last call: a failure that follows it must still name an RPC.
        int next = finished + 1;
        if (next < kind.rpcs().size()) {
            finished = next;
            sent = false;
        }
    }

    <R> R run(Lock lock, String subject, Function<StepAttempt, R> calls) {
        int attempt = activity.getInfo().getAttempt();
        ActivityHeartbeat heartbeat = new ActivityHeartbeat(
                activity,
                () -> new StepProgress(
                        attempt,
                        Math.max(finished, earlier.finished()),
                        kind.rpcs().size()));
        StepFailure report;
        try (heartbeat) {
            try {
                requireSyncedClock();
                return locked(lock, window, () -> calls.apply(this));
            } catch (RuntimeException e) {
                report = report(e, heartbeat.cancelled());
            }
        }
        try {
            activity.heartbeat(new StepProgress(attempt, report.finished(), report.touched()));
        } catch (ActivityCompletionException cancelledOrTimedOut) {
            throw StepReports.toFailure(report, subject, true);
        }
        throw StepReports.toFailure(
                report, subject, Instant.now().plus(RETRY_DELAY).isAfter(window.sendBy()));
    }

    static <R> R locked(Lock lock, SendWindow window, Supplier<R> calls) {
        try {
            if (!lock.tryLock(Duration.between(Instant.now(), window.sendBy()).toMillis(), TimeUnit.MILLISECONDS)) {
                throw CallNotSentException.windowClosed();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw CallNotSentException.windowClosed();
        }
        try {
            return calls.get();
        } finally {
            lock.unlock();
        }
    }

    private <S extends AbstractStub<S>> S send(S stub) {
        driver();
        // Set the deadline before checking the window, so that a pause in between cannot make the call end later.
        Deadline deadline = Deadline.after(window.timeoutOfCall(finished).toMillis(), TimeUnit.MILLISECONDS);
        // Checked under the lock: a step that waited past its window may already have been undone.
        if (Instant.now().isAfter(window.sendBy())) {
            throw CallNotSentException.windowClosed();
        }
        beforeSending.run();
        sent = true;
        return stub.withDeadline(deadline);
    }

    /** Temporal's clock dates the send window, so a host whose clock is far from it cannot keep to the window. */
    private void requireSyncedClock() {
        Instant now = Instant.now();
        Duration ahead =
                Duration.between(Instant.ofEpochMilli(activity.getInfo().getStartedTimestamp()), now);
        if (ahead.negated().compareTo(SendWindow.CLOCK_SKEW) > 0) {
            throw CallNotSentException.hostProblem("the worker's clock is "
                    + ahead.negated().toSeconds() + " s behind Temporal's. Synchronise the clocks.");
        }
        if (ahead.compareTo(SendWindow.CLOCK_SKEW) > 0 && now.isAfter(window.sendBy())) {
            throw CallNotSentException.hostProblem("it was " + ahead.toSeconds()
                    + " s old when the worker saw it. The worker was paused, or its clock is ahead of Temporal's.");
        }
    }

    private StepFailure report(RuntimeException thrown, boolean cancelled) {
        int call = Math.max(finished, earlier.finished());
        CsiRpc rpc = kind.rpcs().get(call);
        StepFailure.Cause cause = cancelled ? StepFailure.Cause.CANCELLED : StepFailure.Cause.ANSWERED;
        // An answer that berth cannot use, such as a volume with no ID, counts as INTERNAL from the driver.
        Status status = thrown instanceof StatusRuntimeException answer
                ? answer.getStatus()
                : Status.INTERNAL.withDescription(thrown.toString());
        Code code = DriverErrors.code(status);
        String text = DriverErrors.text(status);
        String bootId = null;
        boolean acted = sent && (RetryTable.rule(rpc, code).mayHaveActed() || thrown instanceof AnswerLimits.TooLarge);
        if (thrown instanceof CallNotSentException notSent) {
            cause = notSent.reason();
            code = notSent.code();
            text = String.valueOf(notSent.getMessage());
            bootId = notSent.bootId();
        }
        CallError error = new CallError(
                rpc.wireName(),
                code,
                DriverErrors.shorten(secrets.get().redact(text)),
                Instant.now().truncatedTo(ChronoUnit.MILLIS));
        return new StepFailure(
                cause,
                error,
                activity.getInfo().getAttempt(),
                call,
                Math.max(earlier.touched(), acted ? call + 1 : call),
                rpc.undoes() && nothingMounted.test(rpc),
                thrown instanceof CallNotSentException notSent && notSent.workload(),
                bootId);
    }
}
