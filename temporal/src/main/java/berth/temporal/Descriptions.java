package berth.temporal;

import berth.model.problem.ProblemCode;
import berth.workflows.progress.Observation;
import berth.workflows.progress.PendingActivity;
import berth.workflows.protocol.Payloads;
import berth.workflows.protocol.StepReports;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.step.StepProgress;
import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.protobuf.Timestamp;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.enums.v1.PendingActivityState;
import io.temporal.api.enums.v1.PendingWorkflowTaskState;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.enums.v1.WorkflowTaskFailedCause;
import io.temporal.api.failure.v1.Failure;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflow.v1.PendingActivityInfo;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads Temporal's descriptions of a workflow. One that has no memo yet is nothing to users. */
final class Descriptions {
    /** The ways in which a run ends that its own code did not choose. */
    static final Set<WorkflowExecutionStatus> TERMINATED = Set.of(
            WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_TERMINATED,
            WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_FAILED,
            WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_CANCELED,
            WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_TIMED_OUT);

    private static final int LONGEST_MESSAGE = 300;
    private static final Set<WorkflowTaskFailedCause> WORKER_FAULTS = EnumSet.of(
            WorkflowTaskFailedCause.WORKFLOW_TASK_FAILED_CAUSE_NON_DETERMINISTIC_ERROR,
            WorkflowTaskFailedCause.WORKFLOW_TASK_FAILED_CAUSE_WORKFLOW_WORKER_UNHANDLED_FAILURE);

    private Descriptions() {}

    static Observation observe(DescribeWorkflowExecutionResponse described, @Nullable String taskFailure) {
        List<PendingActivity> pending = described.getPendingActivitiesList().stream()
                .flatMap(activity -> pending(activity).stream())
                .toList();
        Instant unattendedSince = described.getPendingWorkflowTask().getState()
                        == PendingWorkflowTaskState.PENDING_WORKFLOW_TASK_STATE_SCHEDULED
                ? instant(described.getPendingWorkflowTask().getScheduledTime())
                : null;
        return new Observation(Instant.now(), pending, unattendedSince, taskFailure);
    }

    static <T> Optional<StoredEntity<T>> of(
            WorkflowExecutionInfo info, @Nullable Payload state, Class<T> type, Observation seen) {
        if (state == null) {
            return Optional.empty();
        }
        String id = info.getExecution().getWorkflowId();
        boolean terminated = TERMINATED.contains(info.getStatus());
        return Optional.of(new StoredEntity<>(
                id,
                info.getExecution().getRunId(),
                decode(id, state, type),
                !terminated && info.getStatus() != WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_COMPLETED,
                terminated ? instant(info.getCloseTime()) : null,
                seen,
                state));
    }

    /** Why a worker failed the workflow's last task, given the newest events first. Absent if none did. */
    static Optional<String> taskFailure(Stream<HistoryEvent> newestFirst) {
        return newestFirst
                .filter(event ->
                        event.hasWorkflowTaskCompletedEventAttributes() || event.hasWorkflowTaskFailedEventAttributes())
                .findFirst()
                .map(HistoryEvent::getWorkflowTaskFailedEventAttributes)
                .filter(failed -> WORKER_FAULTS.contains(failed.getCause()))
                .map(failed -> rootMessage(failed.getFailure()));
    }

    static <T> T decode(String workflowId, Payload memo, Class<T> type) {
        try {
            return Payloads.JSON.readValue(memo.getData().toByteArray(), type);
        } catch (IOException e) {
            throw ProblemCode.UNAVAILABLE.refusal(
                    "This process cannot read the state of workflow %s. %s",
                    workflowId, headline(Throwables.getRootCause(e).getMessage()));
        }
    }

    private static String rootMessage(Failure failure) {
        return failure.hasCause() ? rootMessage(failure.getCause()) : headline(failure.getMessage());
    }

    /** The SDK's messages go on to list whole events. */
    private static String headline(@Nullable String message) {
        return Ascii.truncate(String.valueOf(message).lines().findFirst().orElse(""), LONGEST_MESSAGE, "...");
    }

    static Instant instant(Timestamp timestamp) {
        return Instant.ofEpochSecond(timestamp.getSeconds(), timestamp.getNanos());
    }

    private static Optional<PendingActivity> pending(PendingActivityInfo activity) {
        boolean running = activity.getState() != PendingActivityState.PENDING_ACTIVITY_STATE_SCHEDULED;
        StepFailure lastFailure = activity.hasLastFailure()
                ? StepReports.in(Payloads.CONVERTER.failureToException(activity.getLastFailure()))
                        .orElse(null)
                : null;
        int finished = activity.getHeartbeatDetails().getPayloadsList().stream()
                .findFirst()
                .map(details -> Payloads.CONVERTER.fromPayload(details, StepProgress.class, StepProgress.class))
                .map(StepProgress::finished)
                .orElse(0);
        return StepKind.ofActivityType(activity.getActivityType().getName())
                .map(kind -> new PendingActivity(
                        kind,
                        activity.getActivityOptions().getTaskQueue().getName(),
                        activity.getAttempt(),
                        Math.min(finished, Math.max(0, kind.rpcs().size() - 1)),
                        running,
                        instant(
                                running
                                        ? activity.getLastStartedTime()
                                        : activity.hasNextAttemptScheduleTime()
                                                ? activity.getNextAttemptScheduleTime()
                                                : activity.getScheduledTime()),
                        lastFailure));
    }
}
