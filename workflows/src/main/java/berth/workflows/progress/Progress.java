package berth.workflows.progress;

import berth.model.csi.CallError;
import berth.workflows.effect.RetryState;
import berth.workflows.step.Callee;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Where unfinished work stands. All of it is absent once the work is done. */
public record Progress(
        @Nullable String step,
        int attempts,
        @Nullable WaitingFor waitingFor,
        @Nullable String reason,
        @Nullable CallError lastError,
        @Nullable Instant nextRetryAt) {
    public static final Progress NONE = new Progress(null, 0, null, null, null, null);

    /** How long a call may take before that is worth a reason. */
    public static final Duration PATIENCE = Duration.ofSeconds(2);

    public static Progress blocked(Blocker blocker) {
        return NONE.blockedBy(blocker);
    }

    /** A step that is owed and not running. */
    public static Progress waiting(StepKind kind, Callee callee, @Nullable RetryState retry) {
        if (retry == null) {
            return new Progress(kind.callName(0), 0, null, null, null, null);
        }
        Blocker blocker = Blocker.retrying(callee, retry);
        return new Progress(
                retry.error().rpc(),
                retry.attempts(),
                blocker.waitingFor(),
                blocker.reason(),
                retry.error(),
                retry.retryAt());
    }

    /** A step that is scheduled. The failure of the last round shows until this round has one of its own. */
    public static Progress running(PendingActivity pending, Callee callee, @Nullable RetryState retry, Instant now) {
        String call = pending.kind().callName(pending.finished());
        StepFailure failure = pending.lastFailure();
        boolean slow = pending.since().plus(PATIENCE).isBefore(now);
        CallError error = retry == null ? null : retry.error();
        Blocker blocker = retry == null ? null : Blocker.retrying(callee, retry);
        if (failure != null) {
            error = failure.error();
            blocker = Blocker.failed(callee, failure.cause(), error, error.at());
        }
        if (slow && pending.running()) {
            blocker = Blocker.stillRunning(callee, call, pending.since());
        } else if (slow && failure == null && (retry == null || retry.cause() != StepFailure.Cause.NO_WORKER)) {
            blocker = Blocker.workerAway(callee, pending.since());
        }
        // An attempt that waits its turn may never begin, since its round can end first.
        boolean backingOff = !pending.running() && pending.attempt() > 1;
        int attempts = pending.attempt() - (backingOff ? 1 : 0) + (retry == null ? 0 : retry.attempts());
        Progress progress = new Progress(call, attempts, null, null, error, backingOff ? pending.since() : null);
        return blocker == null ? progress : progress.blockedBy(blocker);
    }

    public Progress blockedBy(Blocker blocker) {
        return new Progress(step, attempts, blocker.waitingFor(), blocker.reason(), lastError, nextRetryAt);
    }

    /** Puts a sentence before the reason, and supplies an error if there is no later one. */
    public Progress prefaced(String sentence, @Nullable CallError error) {
        return new Progress(
                step,
                attempts,
                waitingFor,
                reason == null ? sentence : sentence + " " + reason,
                lastError == null ? error : lastError,
                nextRetryAt);
    }
}
