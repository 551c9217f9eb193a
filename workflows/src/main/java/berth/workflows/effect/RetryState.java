package berth.workflows.effect;

import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A call that keeps failing, and when it is next due.
 *
 * @param retryAt absent while it is parked
 */
public record RetryState(
        boolean undoing,
        StepFailure.Cause cause,
        CallError error,
        boolean nothingMounted,
        boolean workload,
        int rounds,
        int attempts,
        Instant since,
        @Nullable Instant retryAt) {
    /** Adds a failed round to those before it. */
    public static RetryState after(
            @Nullable RetryState earlier, StepKind kind, StepFailure failure, boolean park, Instant now) {
        int rounds = earlier == null ? 1 : earlier.rounds + 1;
        int attempts = failure.attempts() + (earlier == null ? 0 : earlier.attempts);
        boolean sameCause = earlier != null && earlier.cause == failure.cause();
        Instant since =
                earlier != null && sameCause ? earlier.since : failure.error().at();
        // The worker that fell silent may have been replaced already.
        boolean atOnce = failure.cause() == StepFailure.Cause.LOST && !sameCause;
        Instant retryAt = atOnce ? now : now.plus(RetryTable.backoff(rounds));
        return new RetryState(
                kind.undoes(),
                failure.cause(),
                failure.error(),
                failure.nothingMounted(),
                failure.workload(),
                rounds,
                attempts,
                since,
                park ? null : retryAt);
    }

    public boolean due(Instant now) {
        return retryAt != null && !retryAt.isAfter(now);
    }

    /** Cuts the wait short, unless the call is parked and the trigger cannot have mended it. */
    public RetryState triggered(RetryTrigger trigger, Instant now) {
        if (retryAt == null && trigger == RetryTrigger.RETURNED) {
            return this;
        }
        return new RetryState(undoing, cause, error, nothingMounted, workload, 0, attempts, since, now);
    }

    public RetryState withNothingMounted() {
        return new RetryState(undoing, cause, error, true, workload, rounds, attempts, since, retryAt);
    }

    /** Whether a worker held the call back for a freeze, or as one from older records. No driver has refused it. */
    public boolean held() {
        return cause == StepFailure.Cause.NOT_SENT && error.code() == Code.ABORTED;
    }
}
