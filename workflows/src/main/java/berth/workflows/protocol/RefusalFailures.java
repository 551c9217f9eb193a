package berth.workflows.protocol;

import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import io.temporal.failure.ApplicationFailure;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Carries a {@link Refusal} through Temporal, in the message of a failure, since a rejected Update keeps no more. */
public final class RefusalFailures {
    private static final Pattern MESSAGE = Pattern.compile("Refused \\(([A-Z_]+)\\): (.*)", Pattern.DOTALL);

    /** Not one of Temporal's own failures, which the SDK would log as the failure of the whole workflow. */
    private static final class Rejection extends RuntimeException {
        Rejection(Refusal refusal) {
            super(message(refusal), null, false, false);
        }
    }

    private RefusalFailures() {}

    /** For an Update's validator. */
    public static void validate(Runnable check) {
        try {
            check.run();
        } catch (Refusal refusal) {
            throw new Rejection(refusal);
        }
    }

    /** For a handler or a workflow method, which any other kind of exception would stall. */
    public static ApplicationFailure toFailure(Refusal refusal) {
        ApplicationFailure failure = ApplicationFailure.newNonRetryableFailure(message(refusal), refusal.code());
        failure.setStackTrace(new StackTraceElement[0]);
        return failure;
    }

    public static Optional<Refusal> within(Throwable thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            Matcher message =
                    MESSAGE.matcher(cause instanceof ApplicationFailure failure ? failure.getOriginalMessage() : "");
            if (message.matches()) {
                // A code from a later version is at least a reason to try elsewhere.
                ProblemCode code = Arrays.stream(ProblemCode.values())
                        .filter(known -> known.name().equals(message.group(1)))
                        .findFirst()
                        .orElse(ProblemCode.UNAVAILABLE);
                return Optional.of(new Refusal(new Problem(code, message.group(2))));
            }
        }
        return Optional.empty();
    }

    private static String message(Refusal refusal) {
        return "Refused (" + refusal.problem().code() + "): "
                + refusal.problem().detail();
    }
}
