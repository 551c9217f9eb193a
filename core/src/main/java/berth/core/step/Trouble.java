package berth.core.step;

import berth.core.csi.RetryTable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A call that keeps failing, and when it is next due.
 *
 * @param retryAt absent while it is parked
 */
public record Trouble(
        boolean undoing,
        StepFailure.Cause cause,
        CallError error,
        boolean nothingMounted,
        int rounds,
        int attempts,
        Instant since,
        @Nullable Instant retryAt) {
    /** Adds a failed round to those before it. */
    public static Trouble after(
            @Nullable Trouble earlier, StepKind kind, StepFailure failure, boolean park, Instant now) {
        int rounds = earlier == null ? 1 : earlier.rounds + 1;
        int attempts = failure.attempts() + (earlier == null ? 0 : earlier.attempts);
        boolean sameCause = earlier != null && earlier.cause == failure.cause();
        Instant since =
                earlier != null && sameCause ? earlier.since : failure.error().at();
        // The worker that fell silent may have been replaced already.
        boolean atOnce = failure.cause() == StepFailure.Cause.LOST && !sameCause;
        Instant retryAt = atOnce ? now : now.plus(RetryTable.backoff(rounds));
        return new Trouble(
                kind.undoes(),
                failure.cause(),
                failure.error(),
                failure.nothingMounted(),
                rounds,
                attempts,
                since,
                park ? null : retryAt);
    }

    public boolean due(Instant now) {
        return retryAt != null && !retryAt.isAfter(now);
    }

    /** Cuts the wait short, if the news can have mended this. */
    public Trouble woken(Wake wake, Instant now) {
        if (retryAt == null && wake == Wake.RETURNED) {
            return this;
        }
        return new Trouble(undoing, cause, error, nothingMounted, 0, attempts, since, now);
    }

    public Trouble withNothingMounted() {
        return new Trouble(undoing, cause, error, true, rounds, attempts, since, retryAt);
    }
}
