package berth.api.service.change;

import io.grpc.Context;
import io.grpc.stub.StreamObserver;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryRequest;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryResponse;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import io.temporal.client.WorkflowClient;
import io.temporal.serviceclient.MetricsTag;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Long-polls the history of a workflow's current run, and calls back when its state changes, when it ends, and when the poll fails. */
final class HistoryWatch implements StreamObserver<GetWorkflowExecutionHistoryResponse> {
    private static final Executor AFTER_A_PAUSE = CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS);

    private final WorkflowClient client;
    private final GetWorkflowExecutionHistoryRequest first;
    private final Runnable onChange;
    private final Context.CancellableContext context = Context.ROOT.withCancellation();

    HistoryWatch(WorkflowClient client, String workflowId, Runnable onChange) {
        this.client = client;
        this.onChange = onChange;
        this.first = GetWorkflowExecutionHistoryRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setExecution(WorkflowExecution.newBuilder().setWorkflowId(workflowId))
                .setWaitNewEvent(true)
                .build();
        poll(first);
    }

    boolean open() {
        return !context.isCancelled();
    }

    void close() {
        context.close();
    }

    @Override
    public void onNext(GetWorkflowExecutionHistoryResponse response) {
        if (response.getNextPageToken().isEmpty()) {
            stop();
            return;
        }
        if (response.getHistory().getEventsList().stream()
                .anyMatch(event -> event.hasWorkflowPropertiesModifiedEventAttributes()
                        || event.hasMarkerRecordedEventAttributes()
                        || event.hasWorkflowExecutionStartedEventAttributes())) {
            onChange.run();
        }
        poll(first.toBuilder().setNextPageToken(response.getNextPageToken()).build());
    }

    @Override
    public void onError(Throwable error) {
        if (!context.isCancelled()) {
            AFTER_A_PAUSE.execute(this::stop);
        }
    }

    @Override
    public void onCompleted() {}

    private void stop() {
        close();
        onChange.run();
    }

    private void poll(GetWorkflowExecutionHistoryRequest request) {
        context.run(() -> WorkflowServiceGrpc.newStub(
                        client.getWorkflowServiceStubs().blockingStub().getChannel())
                .withDeadlineAfter(30, TimeUnit.SECONDS)
                .withOption(MetricsTag.HISTORY_LONG_POLL_CALL_OPTIONS_KEY, true)
                .getWorkflowExecutionHistory(request, this));
    }
}
