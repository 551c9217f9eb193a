package berth.workflows.runtime;

import static java.util.Objects.requireNonNull;

import berth.workflows.activity.ActivityPolicies;
import berth.workflows.activity.PingActivity;
import berth.workflows.activity.Step;
import berth.workflows.entity.Entity;
import berth.workflows.protocol.StepReports;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import io.temporal.api.enums.v1.TimeoutType;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.failure.TimeoutFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs an entity's steps as activities, and tells it how each ended. */
final class StepRunner {
    private final Entity entity;
    private final Consumer<Consumer<Instant>> events;
    private final List<Running> running = new ArrayList<>();
    private boolean anyStarted;

    private static final class Running {
        private final Step step;
        private @Nullable CancellationScope scope;
        private boolean cancelling;

        Running(Step step) {
            this.step = step;
        }
    }

    StepRunner(Entity entity, Consumer<Consumer<Instant>> events) {
        this.entity = entity;
        this.events = events;
    }

    boolean idle() {
        return running.isEmpty();
    }

    void advance(Instant now, boolean mayStart) {
        running.stream()
                .filter(each -> !each.cancelling && !entity.stillWants(each.step))
                .toList()
                .forEach(this::cancel);
        for (Optional<Step> next = mayStart ? entity.begin(now) : Optional.empty();
                next.isPresent();
                next = entity.begin(now)) {
            start(next.get());
        }
    }

    /** The run is about to end, and nobody will hear how its steps do. */
    void abandon(Instant now) {
        running.forEach(each -> entity.failed(
                each.step,
                StepFailure.unreported(
                        StepFailure.Cause.LOST, each.step.kind(), "the workflow began a new run during the call", now),
                now));
    }

    boolean anyStarted() {
        return anyStarted;
    }

    private void start(Step step) {
        anyStarted = true;
        entity.memo().stepsIn(null);
        Running entry = new Running(step);
        running.add(entry);
        entry.scope = Workflow.newCancellationScope(() -> step.activity()
                .apply(ActivityPolicies.forStep(entity.memo().cluster(), step))
                .handle((reply, failure) -> {
                    running.remove(entry);
                    events.accept(now -> {
                        if (failure == null) {
                            entity.succeeded(step, reply, now);
                        } else {
                            entity.failed(step, interpret(step.kind(), failure.getCause(), now), now);
                        }
                    });
                    return true;
                }));
        entry.scope.run();
    }

    /**
     * Cancels only if a worker is there. A cancelled activity does not say whether it ever started, and one left to
     * time out does, which spares a dead node an undo for calls that it never got.
     */
    private void cancel(Running entry) {
        entry.cancelling = true;
        String queue = entry.step.queue(entity.memo().cluster());
        PingActivity worker = Workflow.newActivityStub(
                PingActivity.class, ActivityPolicies.forPing(queue, "Before cancelling " + entry.step));
        Async.procedure(worker::ping).handle((answered, silence) -> {
            if (silence == null && running.contains(entry)) {
                requireNonNull(entry.scope).cancel();
            }
            return true;
        });
    }

    private static StepFailure interpret(StepKind kind, @Nullable Throwable cause, Instant now) {
        if (cause instanceof TimeoutFailure timeout) {
            if (timeout.getTimeoutType() != TimeoutType.TIMEOUT_TYPE_SCHEDULE_TO_START) {
                return StepFailure.unreported(
                        StepFailure.Cause.LOST, kind, "the worker fell silent during the call", now);
            }
            // The cause of a retry that nobody took is the attempt before it.
            return timeout.getCause() == null
                    ? StepFailure.neverTaken(kind, now)
                    : interpret(kind, timeout.getCause(), now);
        }
        if (cause == null || cause instanceof CanceledFailure) {
            return StepFailure.unreported(StepFailure.Cause.CANCELLED, kind, "it was no longer wanted", now);
        }
        String message = cause instanceof ApplicationFailure failure ? failure.getOriginalMessage() : cause.toString();
        return StepReports.in(cause)
                .orElseGet(() -> StepFailure.unreported(StepFailure.Cause.NOT_SENT, kind, message, now));
    }
}
