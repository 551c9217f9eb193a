package berth.cli.doctor;

import berth.model.text.Durations;
import berth.workflows.step.SendWindow;
import com.google.protobuf.Timestamp;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.StartWorkflowExecutionRequest;
import io.temporal.serviceclient.WorkflowServiceStubs;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * Compares this host's clock with Temporal's, which dates every step's deadline. No call returns Temporal's time, so
 * this starts a workflow that nobody serves, reads its start time, and lets it time out a second later.
 */
final class ClockCheck {
    private static final Duration TOLERATED = SendWindow.CLOCK_SKEW;
    private static final String SUBJECT = "Clock";

    private ClockCheck() {}

    static CheckResult run(WorkflowServiceStubs service, String namespace, Clock clock) {
        String id = UUID.randomUUID().toString();
        StartWorkflowExecutionRequest.Builder start = StartWorkflowExecutionRequest.newBuilder()
                .setNamespace(namespace)
                .setWorkflowId("doctor/" + id)
                .setRequestId(id);
        start.getWorkflowTypeBuilder().setName("ClockCheck");
        start.getTaskQueueBuilder().setName("doctor");
        start.getWorkflowExecutionTimeoutBuilder().setSeconds(1);

        Instant before = clock.instant();
        var unused =
                service.blockingStub().withDeadlineAfter(5, TimeUnit.SECONDS).startWorkflowExecution(start.build());
        Instant after = clock.instant();
        Timestamp started = service.blockingStub()
                .withDeadlineAfter(5, TimeUnit.SECONDS)
                .describeWorkflowExecution(DescribeWorkflowExecutionRequest.newBuilder()
                        .setNamespace(namespace)
                        .setExecution(WorkflowExecution.newBuilder().setWorkflowId(start.getWorkflowId()))
                        .build())
                .getWorkflowExecutionInfo()
                .getStartTime();
        return judge(before, Instant.ofEpochSecond(started.getSeconds(), started.getNanos()), after);
    }

    /** Temporal read its clock at some moment between this host's {@code before} and {@code after}. */
    static CheckResult judge(Instant before, Instant temporal, Instant after) {
        long leastAhead = Duration.between(temporal, before).toMillis();
        long mostAhead = Duration.between(temporal, after).toMillis();
        long atLeast = Math.max(leastAhead, -mostAhead);
        long atMost = Math.max(mostAhead, -leastAhead);
        String limit = "; berth tolerates " + Durations.format(TOLERATED) + ".";
        if (atLeast > TOLERATED.toMillis()) {
            return CheckResult.fail(
                    SUBJECT,
                    "at least " + atLeast + " ms " + (leastAhead > 0 ? "ahead of" : "behind") + " Temporal's" + limit,
                    "Keep time by NTP here and on Temporal's hosts: timedatectl set-ntp true");
        }
        String detail = "within " + (atMost + 1) + " ms of Temporal's" + limit;
        return atMost > TOLERATED.toMillis()
                ? CheckResult.warn(SUBJECT, detail, "Temporal answered too slowly to tell. Run this again.")
                : CheckResult.ok(SUBJECT, detail);
    }
}
