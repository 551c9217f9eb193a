package berth.workflows.api;

import berth.core.Problem;
import berth.core.Refusal;
import io.temporal.failure.ApplicationFailure;
import java.util.Optional;

/** Carries a {@link Refusal} through Temporal, as a failure whose type is its code. */
public final class Refusals {
    private static final String TYPE_PREFIX = "refused:";

    private Refusals() {}

    public static ApplicationFailure toFailure(Refusal refusal) {
        return ApplicationFailure.newNonRetryableFailure(
                refusal.problem().detail(), TYPE_PREFIX + refusal.code(), refusal.problem());
    }

    /** Runs a check in a workflow, where any other kind of exception would stall it. */
    public static void guard(Runnable check) {
        try {
            check.run();
        } catch (Refusal refusal) {
            throw toFailure(refusal);
        }
    }

    public static Optional<Refusal> within(Throwable thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof Refusal refusal) {
                return Optional.of(refusal);
            }
            if (cause instanceof ApplicationFailure failure && failure.getType().startsWith(TYPE_PREFIX)) {
                return Optional.of(new Refusal(failure.getDetails().get(0, Problem.class)));
            }
        }
        return Optional.empty();
    }
}
