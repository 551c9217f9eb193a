package berth.activities.call;

import berth.model.csi.Code;
import berth.workflows.info.PluginHealth;
import berth.workflows.step.StepFailure;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call was not sent, for a reason on this side of the socket. */
public final class CallNotSentException extends RuntimeException {
    private final StepFailure.Cause why;
    private final Code code;
    private final @Nullable String bootId;

    private CallNotSentException(StepFailure.Cause why, Code code, String message, @Nullable String bootId) {
        super(message, null, false, false);
        this.why = why;
        this.code = code;
        this.bootId = bootId;
    }

    /** Something that an operator can mend, so the step is requeued. */
    public static CallNotSentException byHost(String message) {
        return new CallNotSentException(StepFailure.Cause.NOT_SENT, Code.UNAVAILABLE, message, null);
    }

    public static CallNotSentException byReboot(String bootId) {
        return new CallNotSentException(
                StepFailure.Cause.REBOOTED, Code.ABORTED, "the host has rebooted since the call was planned", bootId);
    }

    /** The driver would have answered the same. */
    static CallNotSentException forSecrets(String message) {
        return new CallNotSentException(StepFailure.Cause.NOT_SENT, Code.UNAUTHENTICATED, message, null);
    }

    static CallNotSentException forPlugin(PluginHealth health) {
        return new CallNotSentException(
                StepFailure.Cause.PLUGIN_AWAY,
                Code.UNAVAILABLE,
                Objects.requireNonNullElse(health.message(), "it is starting."),
                null);
    }

    static CallNotSentException asLate() {
        return new CallNotSentException(
                StepFailure.Cause.LATE,
                Code.DEADLINE_EXCEEDED,
                "the time for sending it had passed, so a fresh step follows",
                null);
    }

    StepFailure.Cause why() {
        return why;
    }

    Code code() {
        return code;
    }

    @Nullable
    String bootId() {
        return bootId;
    }
}
