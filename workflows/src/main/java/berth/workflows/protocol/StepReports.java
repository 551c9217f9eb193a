package berth.workflows.protocol;

import berth.model.csi.Code;
import berth.model.text.Kebab;
import berth.workflows.step.StepFailure;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Carries a {@link StepFailure} from an activity to its workflow, and to whoever describes that meanwhile. */
public final class StepReports {
    /** The failure type of a round that no driver's answer ended. */
    private static final String UNANSWERED_PREFIX = "berth:";

    private StepReports() {}

    /** The type is the gRPC code, which the activity's retry policy goes by. {@code last} ends the round regardless. */
    public static ApplicationFailure toFailure(StepFailure report, String subject, boolean last) {
        boolean answered = report.cause() == StepFailure.Cause.ANSWERED;
        ApplicationFailure failure = ApplicationFailure.newBuilder()
                .setMessage(report.error().rpc() + " of " + subject + ": "
                        + report.error().message())
                .setType(answered ? report.error().code().name() : UNANSWERED_PREFIX + Kebab.of(report.cause()))
                .setNonRetryable(last || !answered)
                .setDetails(report)
                .setCategory(ApplicationErrorCategory.BENIGN)
                .build();
        // Where in berth a driver's error was noticed tells an operator nothing.
        failure.setStackTrace(new StackTraceElement[0]);
        return failure;
    }

    public static Optional<StepFailure> in(@Nullable Throwable thrown) {
        if (thrown instanceof ApplicationFailure failure && isReport(failure.getType())) {
            return Optional.of(failure.getDetails().get(0, StepFailure.class));
        }
        return Optional.empty();
    }

    private static boolean isReport(String type) {
        return type.startsWith(UNANSWERED_PREFIX)
                || Arrays.stream(Code.values()).anyMatch(code -> code.name().equals(type));
    }
}
