package berth.workflows.effect;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One thing that a call does and its opposite undoes: what is known of it, and what stands in the way. */
public final class Effect {
    private Fact fact = Fact.NO;
    /** While a call is out: what a clean refusal goes back to. */
    private @Nullable Fact before;

    private @Nullable RetryState trouble;

    public Fact fact() {
        return fact;
    }

    public boolean done() {
        return fact == Fact.YES;
    }

    public boolean needsUndo() {
        return fact != Fact.NO;
    }

    public @Nullable RetryState trouble() {
        return trouble;
    }

    /** The trouble with calls in one direction. What refused a publish says nothing about an unpublish. */
    public @Nullable RetryState trouble(boolean undoing) {
        return trouble != null && trouble.undoing() == undoing ? trouble : null;
    }

    /** A call is about to be scheduled, in either direction. */
    public void begin(boolean undoing) {
        before = fact;
        fact = Fact.MAYBE;
        trouble = trouble(undoing);
    }

    public void set(Fact known) {
        fact = known;
        before = null;
        trouble = null;
    }

    /** The call has ended without success. An earlier doubt survives a clean refusal. */
    public void end(boolean mayHaveActed) {
        if (!mayHaveActed && before != null) {
            fact = before;
        }
        before = null;
    }

    /** News such as a reboot: what was done may have come undone. */
    public void doubt() {
        fact = fact == Fact.YES ? Fact.MAYBE : fact;
        before = before == Fact.YES ? Fact.MAYBE : before;
    }

    public void troubled(@Nullable RetryState latest) {
        trouble = latest;
    }

    public void wake(RetryTrigger wake, Instant now) {
        trouble = trouble == null ? null : trouble.woken(wake, now);
    }
}
