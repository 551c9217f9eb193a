package berth.workflows.effect;

import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A step that is scheduled and has not ended.
 *
 * @param uid of the attachment that it is for
 * @param woken news that came meanwhile, which its failure may predate
 */
public record RunningStep(
        StepKind kind,
        @Nullable String uid,
        Instant startedAt,
        SendWindow window,
        @Nullable RetryTrigger woken) {
    public RunningStep woken(RetryTrigger wake) {
        return new RunningStep(kind, uid, startedAt, window, wake.or(woken));
    }

    /** Records a failed round against the effect of the call that failed. */
    public void blame(Effect effect, StepFailure failure, boolean park, Instant now) {
        effect.troubled(troubleAfter(effect.trouble(), failure, park, now));
    }

    public RetryState troubleAfter(@Nullable RetryState earlier, StepFailure failure, boolean park, Instant now) {
        RetryState trouble = RetryState.after(earlier, kind, failure, park, now);
        return woken == null ? trouble : trouble.woken(woken, now);
    }
}
