package berth.cli.e2e;

import berth.temporal.TemporalConnection;
import berth.temporal.TemporalLimits;
import berth.temporal.TemporalSettings;
import berth.testkit.stack.Await;
import berth.testkit.stack.Stack;
import io.grpc.Status;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueRequest;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Holds every activity poll that a namespace allows. A worker cannot stand in for this, since each of its polls that
 * ends leaves room for another worker's.
 */
final class TakenPolls implements AutoCloseable {
    private static final int LIMIT = 32;

    /** For the Temporal server. */
    static final List<String> SETTINGS =
            List.of("frontend.namespaceCount=" + LIMIT, "matching.longPollExpirationInterval=\"10m\"");

    private final TemporalConnection temporal;
    private final List<Future<?>> polls = new ArrayList<>();

    /** Sends one more than the limit, whose refusal shows that all the others are in. */
    TakenPolls(Stack stack) {
        temporal = TemporalConnection.open(new TemporalSettings(stack.temporalAddress(), "default", null, null));
        PollActivityTaskQueueRequest.Builder poll =
                PollActivityTaskQueueRequest.newBuilder().setNamespace("default");
        poll.getTaskQueueBuilder().setName("empty");
        for (int i = 0; i <= LIMIT; i++) {
            // The SDK's own channel would end a poll after 70 s.
            polls.add(WorkflowServiceGrpc.newFutureStub(temporal.service().getRawChannel())
                    .withDeadlineAfter(10, TimeUnit.MINUTES)
                    .pollActivityTaskQueue(poll.build()));
        }
    }

    void awaitLimit() {
        Await.that("a poll to be refused").until(() -> polls.stream().anyMatch(TakenPolls::refused));
    }

    private static boolean refused(Future<?> poll) {
        try {
            if (poll.isDone()) {
                throw new AssertionError("A poll ended with " + poll.get());
            }
            return false;
        } catch (ExecutionException | InterruptedException e) {
            if (!TemporalLimits.isPollerLimit(Status.fromThrowable(e))) {
                throw new AssertionError(e);
            }
            return true;
        }
    }

    @Override
    public void close() {
        polls.forEach(poll -> poll.cancel(true));
        temporal.close();
    }
}
