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

/** One attempt of one step: sends its calls in order, inside their window, and accounts for each. */
public final class StepAttempt {
    /** An activity's retry comes about a second later, whatever interval it asks for. */
    private static final Duration RETRY_DELAY = Duration.ofMillis(1500);

    private final StepKind kind;
    private final SendWindow window;
    private final PluginConnection plugin;
    private final SecretResolver vault;
    private final ActivityExecutionContext activity;
    private final StepProgress earlier;

    private volatile int finished;
    private boolean sent;
    private Supplier<ResolvedSecrets> secrets = () -> ResolvedSecrets.NOTHING;
    private Predicate<CsiRpc> nothingMounted = rpc -> false;

    StepAttempt(
            StepKind kind,
            SendWindow window,
            PluginConnection plugin,
            SecretResolver vault,
            ActivityExecutionContext activity) {
        this.kind = kind;
        this.window = window;
        this.plugin = plugin;
        this.vault = vault;
        this.activity = activity;
        int previous = activity.getInfo().getAttempt() - 1;
        // With no word from the attempt before, any of the calls may have acted.
        earlier = activity.getHeartbeatDetails(StepProgress.class)
                .filter(progress -> progress.attempt() == previous)
                .orElse(new StepProgress(
                        previous, 0, previous == 0 ? 0 : kind.rpcs().size()));
    }

    /** What the plugin is now. Withholds the call if it is not there. */
    public Fingerprint driver() {
        return plugin.awaitCallable().orElseThrow(() -> CallNotSentException.forPlugin(plugin.health()));
    }

    public ResolvedSecrets reveal(Credentials credentials, MountOptions mount) {
        try {
            ResolvedSecrets revealed = vault.reveal(credentials, mount);
            secrets = () -> revealed;
            return revealed;
        } catch (Refusal unreadable) {
            throw CallNotSentException.forSecrets(unreadable.problem().detail());
        }
    }

    /** For a call that sends no secrets, and whose error may still echo them. */
    public void guard(Credentials credentials, MountOptions mount) {
        secrets = () -> vault.revealWhatCan(credentials, mount);
    }

    /** Tells, of an undo call that failed, whether its path is free all the same. */
    public void observe(Predicate<CsiRpc> pathIsFree) {
        nothingMounted = pathIsFree;
    }

    public ControllerGrpc.ControllerBlockingStub controller() {
        return send(ControllerGrpc.newBlockingStub(plugin.channel()));
    }

    public NodeGrpc.NodeBlockingStub node() {
        return send(NodeGrpc.newBlockingStub(plugin.channel()));
    }

    /** Makes the step's next call, unless an earlier attempt has. An error that the table excuses counts as success. */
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
        // The last call stays the current one, so that whatever fails after it is put down to it.
        int next = finished + 1;
        if (next < kind.rpcs().size()) {
            finished = next;
            sent = false;
        }
    }

    <R> R run(Lock lock, String subject, Function<StepAttempt, R> calls) {
        int attempt = activity.getInfo().getAttempt();
        ActivityHeartbeat pulse = new ActivityHeartbeat(
                activity,
                () -> new StepProgress(
                        attempt,
                        Math.max(finished, earlier.finished()),
                        kind.rpcs().size()));
        StepFailure report;
        try (pulse) {
            try {
                return locked(lock, calls);
            } catch (RuntimeException e) {
                report = report(e, pulse.cancelled());
            }
        }
        try {
            activity.heartbeat(new StepProgress(attempt, report.finished(), report.touched()));
        } catch (ActivityCompletionException unwanted) {
            throw StepReports.toFailure(report, subject, true);
        }
        throw StepReports.toFailure(
                report, subject, Instant.now().plus(RETRY_DELAY).isAfter(window.sendBy()));
    }

    private <R> R locked(Lock lock, Function<StepAttempt, R> calls) {
        requireSoundClock();
        try {
            if (!lock.tryLock(Duration.between(Instant.now(), window.sendBy()).toMillis(), TimeUnit.MILLISECONDS)) {
                throw CallNotSentException.asLate();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw CallNotSentException.asLate();
        }
        try {
            return calls.apply(this);
        } finally {
            lock.unlock();
        }
    }

    private <S extends AbstractStub<S>> S send(S stub) {
        driver();
        // The deadline comes first, so that a pause between these two lines cannot stretch the window.
        Deadline deadline = Deadline.after(window.rpcTimeout().toMillis(), TimeUnit.MILLISECONDS);
        // Checked under the lock: a step that waited past its window may already have been undone.
        if (Instant.now().isAfter(window.sendBy())) {
            throw CallNotSentException.asLate();
        }
        sent = true;
        return stub.withDeadline(deadline);
    }

    /** The window is in Temporal's time, and means nothing on a clock that is far from it. */
    private void requireSoundClock() {
        Instant now = Instant.now();
        Duration ahead =
                Duration.between(Instant.ofEpochMilli(activity.getInfo().getStartedTimestamp()), now);
        if (ahead.negated().compareTo(SendWindow.CLOCK_SKEW) > 0) {
            throw CallNotSentException.byHost("the worker's clock is "
                    + ahead.negated().toSeconds() + " s behind Temporal's. Synchronise the clocks.");
        }
        if (ahead.compareTo(SendWindow.CLOCK_SKEW) > 0 && now.isAfter(window.sendBy())) {
            throw CallNotSentException.byHost("it was " + ahead.toSeconds()
                    + " s old when the worker saw it. The worker was paused, or its clock is ahead of Temporal's.");
        }
    }

    private StepFailure report(RuntimeException thrown, boolean cancelled) {
        int call = Math.max(finished, earlier.finished());
        CsiRpc rpc = kind.rpcs().get(call);
        StepFailure.Cause cause = cancelled ? StepFailure.Cause.CANCELLED : StepFailure.Cause.ANSWERED;
        // An answer that berth cannot use, such as a volume with no ID, is the driver's fault like any other.
        Status status = thrown instanceof StatusRuntimeException answer
                ? answer.getStatus()
                : Status.INTERNAL.withDescription(thrown.toString());
        Code code = DriverErrors.code(status);
        String text = DriverErrors.text(status);
        String bootId = null;
        boolean acted = sent && RetryTable.rule(rpc, code).mayHaveActed();
        if (thrown instanceof CallNotSentException withheld) {
            cause = withheld.why();
            code = withheld.code();
            text = String.valueOf(withheld.getMessage());
            bootId = withheld.bootId();
        }
        CallError error = new CallError(
                rpc.wireName(),
                code,
                DriverErrors.shorten(secrets.get().scrub(text)),
                Instant.now().truncatedTo(ChronoUnit.MILLIS));
        return new StepFailure(
                cause,
                error,
                activity.getInfo().getAttempt(),
                call,
                Math.max(earlier.touched(), acted ? call + 1 : call),
                rpc.undoes() && nothingMounted.test(rpc),
                bootId);
    }
}
