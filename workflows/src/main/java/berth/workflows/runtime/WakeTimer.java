package berth.workflows.runtime;

import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.TimerOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A workflow's one timer. One that rings too early is left to, since a needless look costs less than a new timer. */
final class WakeTimer {
    private final Runnable onRing;
    private @Nullable Instant ringsAt;
    private @Nullable CancellationScope timer;

    WakeTimer(Runnable onRing) {
        this.onRing = onRing;
    }

    void ringBy(Instant at, Instant now, Supplier<String> summary) {
        if (ringsAt != null && !ringsAt.isAfter(at)) {
            return;
        }
        if (timer != null) {
            timer.cancel();
        }
        // Workflow time has whole milliseconds, and must have reached the instant when the timer fires.
        Duration delay =
                Duration.ofMillis(Duration.between(now, at).plusNanos(999_999).toMillis());
        ringsAt = at;
        timer = Workflow.newDetachedCancellationScope(() -> Workflow.newTimer(
                        delay,
                        TimerOptions.newBuilder().setSummary(summary.get()).build())
                .handle((fired, cancelled) -> {
                    if (cancelled == null && at.equals(ringsAt)) {
                        ringsAt = null;
                        timer = null;
                    }
                    if (cancelled == null) {
                        onRing.run();
                    }
                    return true;
                }));
        timer.run();
    }
}
