package berth.activities.call;

import berth.temporal.Threads;
import io.grpc.Context;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.ActivityCompletionException;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Heartbeats for an activity while it blocks, which is also how a cancellation reaches its gRPC call. */
public final class ActivityHeartbeat implements AutoCloseable {
    /** Longer than a worker's throttle, so that each one is sent. Most calls end before the first. */
    public static final Duration INTERVAL = Duration.ofMillis(1200);

    private static final ScheduledThreadPoolExecutor TICKER = Threads.scheduler("pulse");

    static {
        // Each heartbeat blocks for a round trip.
        TICKER.setCorePoolSize(4);
    }

    private final Context.CancellableContext context = Context.current().withCancellation();
    private final Context outer = context.attach();
    private final ScheduledFuture<?> ticks;

    ActivityHeartbeat(ActivityExecutionContext activity, Supplier<@Nullable Object> details) {
        ticks = TICKER.scheduleWithFixedDelay(
                () -> {
                    try {
                        activity.heartbeat(details.get());
                    } catch (ActivityCompletionException unwanted) {
                        context.cancel(null);
                    }
                },
                INTERVAL.toMillis(),
                INTERVAL.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    /** For an activity that has no progress to report. */
    public static <R> R during(Supplier<R> work) {
        ActivityHeartbeat pulse = new ActivityHeartbeat(Activity.getExecutionContext(), () -> null);
        try (pulse) {
            return work.get();
        }
    }

    boolean cancelled() {
        return context.isCancelled();
    }

    @Override
    public void close() {
        ticks.cancel(false);
        context.detachAndCancel(outer, null);
    }
}
