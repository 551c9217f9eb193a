package berth.workflows.effect;

import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A step that is scheduled and has not ended.
 *
 * @param uid of the attachment that it is for
 * @param trigger one that came while the step ran; if the step fails, it is retried at once
 */
public record RunningStep(
        StepKind kind,
        @Nullable String uid,
        Instant startedAt,
        SendWindow window,
        @JsonProperty("woken") @Nullable RetryTrigger trigger) {
    /** Only a trigger from the side that the step calls can have mended it. */
    public RunningStep triggered(StepKind.Side side, RetryTrigger latest) {
        return kind.side() == side ? new RunningStep(kind, uid, startedAt, window, latest.or(trigger)) : this;
    }

    public RetryState retryAfter(@Nullable RetryState earlier, StepFailure failure, boolean park, Instant now) {
        RetryState retry = RetryState.after(earlier, kind, failure, park, now);
        return trigger == null ? retry : retry.triggered(trigger, now);
    }

    /** When its opposite may follow it, if nobody answers for it. */
    public Instant quietAt() {
        return window.quietAt(kind.side());
    }
}
