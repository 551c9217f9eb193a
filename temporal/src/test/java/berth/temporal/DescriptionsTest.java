package berth.temporal;

import static org.assertj.core.api.Assertions.assertThat;

import berth.workflows.progress.PendingActivity;
import berth.workflows.protocol.Payloads;
import berth.workflows.step.StepProgress;
import io.temporal.api.enums.v1.WorkflowTaskFailedCause;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DescriptionsTest {
    @ParameterizedTest
    @CsvSource({"ReserveExternalId,,0", "NodeStageVolume+NodePublishVolume,1,1", "NodePublishVolume,5,0"})
    void aPendingActivityShowsTheCallThatItHasReached(String type, Integer heartbeat, int finished) {
        DescribeWorkflowExecutionResponse.Builder described = DescribeWorkflowExecutionResponse.newBuilder();
        described
                .addPendingActivitiesBuilder()
                .setHeartbeatDetails(Payloads.CONVERTER
                        .toPayloads(heartbeat == null ? null : new StepProgress(1, heartbeat, 2))
                        .orElseThrow())
                .getActivityTypeBuilder()
                .setName(type);
        assertThat(Descriptions.observe(described.build(), null).pending())
                .extracting(PendingActivity::finished)
                .containsExactly(finished);
    }

    @Test
    void aFailedTaskIsReportedUntilOneCompletes() {
        HistoryEvent.Builder failed = HistoryEvent.newBuilder();
        failed.getWorkflowTaskFailedEventAttributesBuilder()
                .setCause(WorkflowTaskFailedCause.WORKFLOW_TASK_FAILED_CAUSE_NON_DETERMINISTIC_ERROR)
                .getFailureBuilder()
                .setMessage("Failure handling event 7")
                .getCauseBuilder()
                .setMessage("[TMPRL1100] Event 7 does not match\nthe whole event");
        HistoryEvent.Builder completed = HistoryEvent.newBuilder();
        completed.getWorkflowTaskCompletedEventAttributesBuilder();

        assertThat(Descriptions.taskFailure(Stream.of(failed.build(), completed.build())))
                .hasValue("[TMPRL1100] Event 7 does not match");
        assertThat(Descriptions.taskFailure(Stream.of(completed.build(), failed.build())))
                .isEmpty();
    }
}
