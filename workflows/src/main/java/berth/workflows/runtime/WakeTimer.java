package berth.workflows.runtime;

import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.TimerOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A timer that wakes a workflow. It is never moved later, since a needless wake-up costs less than a new timer. */
final class WakeTimer {
    private final Runnable onFire;
    private @Nullable Instant firesAt;
    private @Nullable CancellationScope timer;

    WakeTimer(Runnable onFire) {
        this.onFire = onFire;
    }

    void fireBy(Instant at, Instant now, Supplier<String> summary) {
        if (firesAt != null && !firesAt.isAfter(at)) {
            return;
        }
        cancel();
        // Rounded up: workflow time has whole milliseconds, and must have reached the instant when the timer fires.
        Duration delay =
                Duration.ofMillis(Duration.between(now, at).plusNanos(999_999).toMillis());
        firesAt = at;
        timer = Workflow.newDetachedCancellationScope(() -> Workflow.newTimer(
                        delay,
                        TimerOptions.newBuilder().setSummary(summary.get()).build())
                .handle((fired, cancelled) -> {
                    if (cancelled == null && at.equals(firesAt)) {
                        firesAt = null;
                        timer = null;
                    }
                    if (cancelled == null) {
                        onFire.run();
                    }
                    return true;
                }));
        timer.run();
    }

    void cancel() {
        if (timer != null) {
            timer.cancel();
        }
        timer = null;
        firesAt = null;
    }
}
