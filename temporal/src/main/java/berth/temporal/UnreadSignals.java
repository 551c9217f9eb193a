package berth.temporal;

import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflowservice.v1.SignalWorkflowExecutionRequest;
import io.temporal.client.WorkflowClient;
import java.util.List;

/** Passes the Signals that a terminated run never handled on to the next run. Their senders were told that they are stored. */
final class UnreadSignals {
    private final WorkflowClient client;
    private final StoredEntity<?> terminated;
    private final List<HistoryEvent> unread;

    UnreadSignals(WorkflowClient client, StoredEntity<?> terminated) {
        this.client = client;
        this.terminated = terminated;
        unread = in(TemporalCalls.ifFound(() -> client.fetchHistory(terminated.workflowId(), terminated.runId())
                        .getEvents())
                .orElse(List.of()));
    }

    /** A task has handled the events that came before its start. */
    static List<HistoryEvent> in(List<HistoryEvent> history) {
        long handled = history.stream()
                .mapToLong(
                        event -> event.getWorkflowTaskCompletedEventAttributes().getStartedEventId())
                .max()
                .orElse(0);
        return history.stream()
                .filter(event -> event.getEventId() > handled && event.hasWorkflowExecutionSignaledEventAttributes())
                .toList();
    }

    void resend() {
        for (HistoryEvent event : unread) {
            SignalWorkflowExecutionRequest request = SignalWorkflowExecutionRequest.newBuilder()
                    .setNamespace(client.getOptions().getNamespace())
                    .setWorkflowExecution(WorkflowExecution.newBuilder().setWorkflowId(terminated.workflowId()))
                    .setSignalName(
                            event.getWorkflowExecutionSignaledEventAttributes().getSignalName())
                    .setInput(
                            event.getWorkflowExecutionSignaledEventAttributes().getInput())
                    // Temporal drops a repeat, as from a second process that starts the workflow again.
                    .setRequestId(terminated.runId() + "/" + event.getEventId())
                    .build();
            TemporalCalls.ifFound(
                    () -> client.getWorkflowServiceStubs().blockingStub().signalWorkflowExecution(request));
        }
    }
}
