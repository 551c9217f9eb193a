package berth.api.service.change;

import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.TemporalCalls;
import io.grpc.Context;
import io.temporal.client.UpdateOptions;
import io.temporal.client.WorkflowUpdateHandle;
import io.temporal.client.WorkflowUpdateStage;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Sends the Updates that a volume may hold until their work ends. Quick work is then waited for with no read. */
public final class HeldUpdates {
    /** Somewhat longer than a workflow holds one. */
    public static final Duration LONGEST_HOLD = Duration.ofMillis(2500);

    /** These wait in their first call, which keeps their place in the queue. Any others make a second call. */
    private static final int MOST_BLOCKING = 8;

    private final EntityClient entities;
    private final ChangeSender sender;
    private final Semaphore blocking = new Semaphore(MOST_BLOCKING);

    /** An Update's name and the type of its result. It takes a request, and whether to hold. */
    public record Kind<R>(String name, Class<R> result) {}

    public HeldUpdates(EntityClient entities, ChangeSender sender) {
        this.entities = entities;
        this.sender = sender;
    }

    /**
     * Returns once the Update is accepted; empty if the workflow is not running. The result is empty if it did not come
     * in time, as when the worker has died since.
     */
    public <R> Optional<CompletableFuture<Optional<R>>> send(
            ChangeContext change, String workflowId, Kind<R> kind, Object request, Duration acceptWithin) {
        boolean holds = change.waitLeft().compareTo(LONGEST_HOLD) > 0;
        UpdateOptions.Builder<R> options = UpdateOptions.newBuilder(kind.result())
                .setUpdateName(kind.name())
                .setUpdateId(UUID.randomUUID().toString());
        Function<WorkflowUpdateStage, WorkflowUpdateHandle<R>> start = stage -> entities.client()
                .newUntypedWorkflowStub(workflowId)
                .startUpdate(options.setWaitForStage(stage).build(), request, holds);
        return sender.update(workflowId, () -> {
            Optional<R> result = holds
                    ? inOneCall(() -> start.apply(WorkflowUpdateStage.COMPLETED).getResult())
                    : Optional.empty();
            // Under the same ID it is not sent twice, and Temporal knows without a worker whether it was accepted.
            return result.map(HeldUpdates::answered)
                    .orElseGet(() -> TemporalCalls.within(
                            acceptWithin, () -> resultOf(start.apply(WorkflowUpdateStage.ACCEPTED))));
        });
    }

    private <R> Optional<R> inOneCall(Supplier<R> update) {
        if (!blocking.tryAcquire()) {
            return Optional.empty();
        }
        try {
            return Optional.of(TemporalCalls.within(LONGEST_HOLD, update));
        } catch (Refusal refusal) {
            if (refusal.problem().code() != ProblemCode.UNAVAILABLE) {
                throw refusal;
            }
            return Optional.empty();
        } finally {
            blocking.release();
        }
    }

    private static <R> CompletableFuture<Optional<R>> resultOf(WorkflowUpdateHandle<R> update) {
        // The wait outlasts the deadline of the change's turn.
        Context outer = Context.ROOT.attach();
        try {
            CompletableFuture<R> result = update.getResultAsync(LONGEST_HOLD.toMillis(), TimeUnit.MILLISECONDS);
            return result.isDone()
                    ? answered(update.getResult())
                    : result.handle((value, lost) -> Optional.ofNullable(value));
        } finally {
            Context.ROOT.detach(outer);
        }
    }

    private static <R> CompletableFuture<Optional<R>> answered(R result) {
        return CompletableFuture.completedFuture(Optional.of(result));
    }
}
