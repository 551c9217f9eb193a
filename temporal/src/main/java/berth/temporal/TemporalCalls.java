package berth.temporal;

import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.workflows.protocol.RefusalFailures;
import com.google.common.collect.Comparators;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowNotFoundException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Calls to Temporal with one deadline, whose failures all become a {@link Refusal}. */
public final class TemporalCalls {
    /** Within the lifetime of a request, and short enough for a 503 within 10 s. */
    public static final Duration DEADLINE = Duration.ofSeconds(8);

    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final ScheduledThreadPoolExecutor DEADLINES = Threads.scheduler("temporal-deadlines");

    private TemporalCalls() {}

    public static <R> R call(Supplier<R> call) {
        return within(DEADLINE, call);
    }

    public static void run(Runnable call) {
        call(() -> {
            call.run();
            return true;
        });
    }

    /** Empty if there is no such workflow, or for a Signal or an Update if it is not running. */
    public static <R> Optional<R> ifFound(Supplier<R> call) {
        return call(() -> {
            try {
                return Optional.of(call.get());
            } catch (RuntimeException e) {
                if (e instanceof WorkflowNotFoundException
                        || e instanceof NotFound
                        || Status.fromThrowable(e).getCode() == Status.Code.NOT_FOUND) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    public static boolean ifRunning(Runnable call) {
        return ifFound(() -> {
                    call.run();
                    return true;
                })
                .isPresent();
    }

    /** Nested calls share the earliest deadline. While Temporal is away or busy, the call is repeated until then. */
    public static <R> R within(Duration limit, Supplier<R> call) {
        try (Context.CancellableContext context =
                Context.current().withDeadlineAfter(limit.toMillis(), TimeUnit.MILLISECONDS, DEADLINES)) {
            Context outer = context.attach();
            try {
                return repeat(call, context.getDeadline());
            } finally {
                context.detach(outer);
            }
        }
    }

    private static <R> R repeat(Supplier<R> call, Deadline deadline) {
        for (int tries = 1; ; tries++) {
            try {
                return call.get();
            } catch (StatusRuntimeException | WorkflowException e) {
                Optional<Refusal> refusal = RefusalFailures.within(e);
                if (refusal.isPresent()) {
                    throw refusal.get();
                }
                Status status = Status.fromThrowable(e);
                boolean passing = status.getCode() == Status.Code.UNAVAILABLE
                        || status.getCode() == Status.Code.RESOURCE_EXHAUSTED;
                Duration left = Duration.ofMillis(deadline.timeRemaining(TimeUnit.MILLISECONDS))
                        .minus(PAUSE);
                // Callers that all ask again at once would keep Temporal at its limit.
                Duration pause =
                        status.getCode() == Status.Code.RESOURCE_EXHAUSTED ? Threads.backoff(PAUSE, tries) : PAUSE;
                if (!passing || left.compareTo(PAUSE) < 0 || !Threads.pause(Comparators.min(pause, left))) {
                    throw unavailable(status, e);
                }
            }
        }
    }

    private static Refusal unavailable(Status status, RuntimeException thrown) {
        return switch (status.getCode()) {
            case DEADLINE_EXCEEDED, CANCELLED -> new NoAnswer();
            case NOT_FOUND -> new NotFound(status);
            case RESOURCE_EXHAUSTED -> ProblemCode.UNAVAILABLE.refusal("%s", TemporalLimits.explain(status));
            case UNAVAILABLE ->
                ProblemCode.UNAVAILABLE.refusal(
                        "Temporal cannot be reached (%s). Start it, or correct --temporal.",
                        Objects.requireNonNullElse(status.getCause(), thrown).getMessage());
            default ->
                ProblemCode.UNAVAILABLE.refusal(
                        "Temporal answered %s: %s",
                        status.getCode(),
                        Objects.requireNonNullElse(
                                status.getDescription(),
                                Objects.requireNonNullElse(thrown.getCause(), thrown)
                                        .getMessage()));
        };
    }

    /** Lets {@link #ifFound} see through a nested call. */
    private static final class NotFound extends Refusal {
        NotFound(Status status) {
            super(new Problem(ProblemCode.UNAVAILABLE, "Temporal answered NOT_FOUND: " + status.getDescription()));
        }
    }
}
