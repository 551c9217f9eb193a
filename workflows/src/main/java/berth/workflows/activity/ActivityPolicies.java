package berth.workflows.activity;

import berth.model.csi.Code;
import berth.model.csi.CsiRpc;
import berth.model.id.ClusterId;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.SendWindow;
import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The timeouts and retry policy of every activity. */
public final class ActivityPolicies {
    /** How long a killed worker's step stays its own. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(5);

    private static final Duration PING = Duration.ofSeconds(3);
    /**
     * A lost attempt may still make its call, so the workflow must hear of it. It follows that every retry within an
     * activity comes after an attempt that was answered.
     */
    private static final List<String> LOST_ATTEMPTS =
            List.of("TemporalTimeout:Heartbeat", "TemporalTimeout:StartToClose");

    private ActivityPolicies() {}

    public static RetryOptions retriesFor(List<CsiRpc> rpcs) {
        return RetryOptions.newBuilder()
                .setMaximumAttempts(RetryTable.ATTEMPTS_PER_ROUND)
                .setInitialInterval(Duration.ofMillis(250))
                .setDoNotRetry(Stream.concat(
                                RetryTable.codesThatEndRound(rpcs).stream().map(Code::name), LOST_ATTEMPTS.stream())
                        .toArray(String[]::new))
                .build();
    }

    public static ActivityOptions forStep(ClusterId cluster, Step step) {
        return ActivityOptions.newBuilder()
                .setTaskQueue(step.queue(cluster))
                .setSummary(step.summary())
                .setScheduleToStartTimeout(SendWindow.LENGTH)
                .setStartToCloseTimeout(SendWindow.LENGTH
                        .plus(step.call().window().rpcTimeout())
                        .plus(HEARTBEAT))
                .setHeartbeatTimeout(HEARTBEAT)
                .setRetryOptions(retriesFor(step.kind().rpcs()))
                // The default would let the undo overlap the call that it cancels.
                .setCancellationType(ActivityCancellationType.WAIT_CANCELLATION_COMPLETED)
                .build();
    }

    /** One attempt, which a live worker answers at once. */
    public static ActivityOptions forPing(String queue, String summary) {
        return ActivityOptions.newBuilder()
                .setTaskQueue(queue)
                .setSummary(summary)
                .setScheduleToCloseTimeout(PING)
                .setRetryOptions(RetryOptions.newBuilder().setMaximumAttempts(1).build())
                .build();
    }

    /** A call that changes nothing. */
    public static ActivityOptions forQuestion(String queue, String summary, CsiRpc rpc, Duration limit) {
        return ActivityOptions.newBuilder()
                .setTaskQueue(queue)
                .setSummary(summary)
                .setScheduleToStartTimeout(PING)
                .setScheduleToCloseTimeout(limit)
                .setHeartbeatTimeout(HEARTBEAT)
                .setRetryOptions(retriesFor(List.of(rpc)))
                .build();
    }

    /** Work in Temporal itself, on the workflow's own queue. */
    public static ActivityOptions forChore(String summary) {
        return ActivityOptions.newBuilder()
                .setSummary(summary)
                .setStartToCloseTimeout(Duration.ofMinutes(10))
                .setHeartbeatTimeout(HEARTBEAT)
                .setRetryOptions(RetryOptions.newBuilder()
                        .setMaximumAttempts(10)
                        .setMaximumInterval(Duration.ofSeconds(10))
                        .build())
                .build();
    }
}
