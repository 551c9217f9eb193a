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

/** Sends an activity's heartbeats while it blocks, and cancels its gRPC call when Temporal answers one with a cancel. */
public final class ActivityHeartbeat implements AutoCloseable {
    /** Longer than a worker's throttle, so that none is dropped. Most calls end before the first heartbeat. */
    public static final Duration INTERVAL = Duration.ofMillis(1200);

    private static final ScheduledThreadPoolExecutor SCHEDULER = Threads.scheduler("activity-heartbeat");

    static {
        // Each heartbeat blocks for a round trip.
        SCHEDULER.setCorePoolSize(4);
    }

    private final Context.CancellableContext context = Context.current().withCancellation();
    private final Context outer = context.attach();
    private final ScheduledFuture<?> task;

    ActivityHeartbeat(ActivityExecutionContext activity, Supplier<@Nullable Object> details) {
        task = SCHEDULER.scheduleWithFixedDelay(
                () -> {
                    try {
                        activity.heartbeat(details.get());
                    } catch (ActivityCompletionException cancelledOrTimedOut) {
                        context.cancel(null);
                    }
                },
                INTERVAL.toMillis(),
                INTERVAL.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    /** For an activity that has no progress to report. */
    public static <R> R during(Supplier<R> work) {
        ActivityHeartbeat heartbeat = new ActivityHeartbeat(Activity.getExecutionContext(), () -> null);
        try (heartbeat) {
            return work.get();
        }
    }

    boolean cancelled() {
        return context.isCancelled();
    }

    @Override
    public void close() {
        task.cancel(false);
        context.detachAndCancel(outer, null);
    }
}
