package berth.temporal;

import berth.workflows.progress.Observation;
import berth.workflows.progress.PendingActivity;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.Payloads;
import berth.workflows.protocol.StepReports;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.step.StepProgress;
import com.google.protobuf.Timestamp;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.enums.v1.PendingActivityState;
import io.temporal.api.enums.v1.PendingWorkflowTaskState;
import io.temporal.api.workflow.v1.PendingActivityInfo;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Reads Temporal's descriptions of a workflow. One that has no memo yet is nothing to users. */
final class Descriptions {
    private Descriptions() {}

    static <T> Optional<StoredEntity<T>> of(DescribeWorkflowExecutionResponse described, Class<T> type) {
        List<PendingActivity> pending = described.getPendingActivitiesList().stream()
                .flatMap(activity -> pending(activity).stream())
                .toList();
        Instant unattendedSince = described.getPendingWorkflowTask().getState()
                        == PendingWorkflowTaskState.PENDING_WORKFLOW_TASK_STATE_SCHEDULED
                ? instant(described.getPendingWorkflowTask().getScheduledTime())
                : null;
        return of(described.getWorkflowExecutionInfo(), type, new Observation(Instant.now(), pending, unattendedSince));
    }

    static <T> Optional<StoredEntity<T>> of(WorkflowExecutionInfo info, Class<T> type, Observation seen) {
        Payload memo = info.getMemo().getFieldsMap().get(Attributes.MEMO);
        if (memo == null) {
            return Optional.empty();
        }
        T state = Payloads.CONVERTER.fromPayload(memo, type, type);
        String id = info.getExecution().getWorkflowId();
        String runId = info.getExecution().getRunId();
        return Optional.of(
                switch (info.getStatus()) {
                    case WORKFLOW_EXECUTION_STATUS_COMPLETED -> new StoredEntity<>(id, runId, state, false, null, seen);
                    case WORKFLOW_EXECUTION_STATUS_TERMINATED,
                            WORKFLOW_EXECUTION_STATUS_FAILED,
                            WORKFLOW_EXECUTION_STATUS_CANCELED,
                            WORKFLOW_EXECUTION_STATUS_TIMED_OUT ->
                        new StoredEntity<>(id, runId, state, false, instant(info.getCloseTime()), seen);
                    default -> new StoredEntity<>(id, runId, state, true, null, seen);
                });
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
                        instant(running ? activity.getLastStartedTime() : activity.getScheduledTime()),
                        lastFailure));
    }
}
