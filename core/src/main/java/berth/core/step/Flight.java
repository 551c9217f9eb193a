package berth.core.step;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A step that is scheduled and has not ended.
 *
 * @param uid of the attachment that it is for
 * @param woken news that came meanwhile, which its failure may predate
 */
public record Flight(
        StepKind kind,
        @Nullable String uid,
        Instant startedAt,
        Window window,
        @Nullable Wake woken) {
    public Flight woken(Wake wake) {
        return new Flight(kind, uid, startedAt, window, wake.or(woken));
    }

    /** Records a failed round against the effect of the call that failed. */
    public void blame(Effect effect, StepFailure failure, boolean park, Instant now) {
        effect.troubled(troubleAfter(effect.trouble(), failure, park, now));
    }

    public Trouble troubleAfter(@Nullable Trouble earlier, StepFailure failure, boolean park, Instant now) {
        Trouble trouble = Trouble.after(earlier, kind, failure, park, now);
        return woken == null ? trouble : trouble.woken(woken, now);
    }
}
