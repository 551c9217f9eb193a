package berth.workflows.effect;

import berth.workflows.step.StepFailure;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One thing that a call does and its opposite undoes: what is known of it, and how its calls have been failing. */
public final class Effect {
    private Fact fact = Fact.NO;
    /** While a call is running: the fact that holds again if the driver refuses without acting. */
    private @Nullable Fact before;

    @JsonProperty("trouble")
    private @Nullable RetryState retry;

    public boolean done() {
        return fact == Fact.YES;
    }

    public boolean needsUndo() {
        return fact != Fact.NO;
    }

    public boolean failing() {
        return retry != null;
    }

    /** Failing, and not merely held by a freeze. */
    public boolean refused() {
        return retry != null && !retry.held();
    }

    /** For calls in one direction. What refused a publish says nothing about an unpublish. */
    public @Nullable RetryState retry(boolean undoing) {
        return retry != null && retry.undoing() == undoing ? retry : null;
    }

    /** A call is about to be scheduled, in either direction. */
    public void begin(boolean undoing) {
        before = fact;
        fact = Fact.MAYBE;
        retry = retry(undoing);
    }

    public void set(Fact known) {
        fact = known;
        before = null;
        retry = null;
    }

    /** The call has ended without success. If it cannot have acted, what was known before holds again. */
    public void end(boolean mayHaveActed) {
        if (!mayHaveActed && before != null) {
            fact = before;
        }
        before = null;
    }

    /** Something such as a reboot may have undone it. */
    public void doubt() {
        fact = fact == Fact.YES ? Fact.MAYBE : fact;
        before = before == Fact.YES ? Fact.MAYBE : before;
    }

    /** Counts a failed round. A parked call gets no timer. */
    public void roundFailed(RunningStep step, StepFailure failure, boolean park, Instant now) {
        retry = step.retryAfter(retry, failure, park, now);
    }

    public void forgetFailures() {
        retry = null;
    }

    /** The node has shown that the path of the failing undo call is not mounted. */
    public void seenUnmounted() {
        retry = retry != null && retry.undoing() ? retry.withNothingMounted() : retry;
    }

    public void retryNow(RetryTrigger trigger, Instant now) {
        retry = retry == null ? null : retry.triggered(trigger, now);
    }

    /** A request that is newer than the freeze may let the call pass. */
    public void retryIfHeld(Instant now) {
        if (retry != null && retry.held()) {
            retryNow(RetryTrigger.RETURNED, now);
        }
    }
}
