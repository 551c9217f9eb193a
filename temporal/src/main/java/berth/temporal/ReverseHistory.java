package berth.temporal;

import com.google.common.collect.AbstractIterator;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryReverseRequest;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryReverseResponse;
import io.temporal.client.WorkflowClient;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A run's events, newest first. Pages are fetched as they are needed. */
final class ReverseHistory extends AbstractIterator<HistoryEvent> {
    /** Temporal counts a page in batches of events. Most readers need only the last few, and the rest need many. */
    private static final int FIRST_PAGE = 8;

    private static final int LATER_PAGES = 256;

    private final WorkflowClient client;
    private @Nullable GetWorkflowExecutionHistoryReverseRequest nextPage;
    private Iterator<HistoryEvent> page = Collections.emptyIterator();

    ReverseHistory(WorkflowClient client, WorkflowExecution run) {
        this.client = client;
        nextPage = GetWorkflowExecutionHistoryReverseRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setExecution(run)
                .setMaximumPageSize(FIRST_PAGE)
                .build();
    }

    @Override
    protected @Nullable HistoryEvent computeNext() {
        while (!page.hasNext() && nextPage != null) {
            fetch(nextPage);
        }
        return page.hasNext() ? page.next() : endOfData();
    }

    private void fetch(GetWorkflowExecutionHistoryReverseRequest request) {
        GetWorkflowExecutionHistoryReverseResponse answer = TemporalCalls.ifFound(() ->
                        client.getWorkflowServiceStubs().blockingStub().getWorkflowExecutionHistoryReverse(request))
                .orElse(GetWorkflowExecutionHistoryReverseResponse.getDefaultInstance());
        page = answer.getHistory().getEventsList().iterator();
        nextPage = answer.getNextPageToken().isEmpty()
                ? null
                : request.toBuilder()
                        .setNextPageToken(answer.getNextPageToken())
                        .setMaximumPageSize(LATER_PAGES)
                        .build();
    }
}
