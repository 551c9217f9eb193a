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

    public static Progress held(Blocker hold) {
        return NONE.heldBy(hold);
    }

    /** A step that is owed and not running. */
    public static Progress waiting(StepKind kind, Callee callee, @Nullable RetryState trouble) {
        if (trouble == null) {
            return new Progress(kind.callName(0), 0, null, null, null, null);
        }
        Blocker hold = callee.holdFor(trouble);
        return new Progress(
                trouble.error().rpc(),
                trouble.attempts(),
                hold.waitingFor(),
                hold.reason(),
                trouble.error(),
                trouble.retryAt());
    }

    /** A step that is scheduled. The trouble of earlier rounds stands until this one has news. */
    public static Progress running(PendingActivity pending, Callee callee, @Nullable RetryState trouble, Instant now) {
        String call = pending.kind().callName(pending.finished());
        StepFailure failure = pending.lastFailure();
        boolean slow = pending.since().plus(PATIENCE).isBefore(now);
        CallError error = trouble == null ? null : trouble.error();
        Blocker hold = trouble == null ? null : callee.holdFor(trouble);
        if (failure != null) {
            error = failure.error();
            hold = callee.holdFor(failure.cause(), error, error.at());
        }
        if (slow && pending.running()) {
            hold = callee.stillRunning(call, pending.since());
        } else if (slow && failure == null && (trouble == null || trouble.cause() != StepFailure.Cause.NO_WORKER)) {
            hold = callee.workerAway(pending.since());
        }
        Progress progress = new Progress(
                call, pending.attempt() + (trouble == null ? 0 : trouble.attempts()), null, null, error, null);
        return hold == null ? progress : progress.heldBy(hold);
    }

    public Progress heldBy(Blocker hold) {
        return new Progress(step, attempts, hold.waitingFor(), hold.reason(), lastError, nextRetryAt);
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
