package berth.activities.call;

import berth.model.csi.Code;
import berth.workflows.info.PluginHealth;
import berth.workflows.step.StepFailure;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The worker did not send a call, so the driver's state is unchanged. */
public final class CallNotSentException extends RuntimeException {
    private final StepFailure.Cause reason;
    private final Code code;
    private final @Nullable String bootId;
    private boolean workload;

    private CallNotSentException(StepFailure.Cause reason, Code code, String message, @Nullable String bootId) {
        super(message, null, false, false);
        this.reason = reason;
        this.code = code;
        this.bootId = bootId;
    }

    /** An operator can fix the host, so the step is requeued. */
    public static CallNotSentException hostProblem(String message) {
        return new CallNotSentException(StepFailure.Cause.NOT_SENT, Code.UNAVAILABLE, message, null);
    }

    /** The steps before this one no longer hold. */
    public static CallNotSentException mountsDisagree(String message) {
        return new CallNotSentException(StepFailure.Cause.NOT_SENT, Code.FAILED_PRECONDITION, message, null);
    }

    /** By a freeze, or since it comes from records that are older than the host's. */
    public static CallNotSentException held(String message) {
        return new CallNotSentException(StepFailure.Cause.NOT_SENT, Code.ABORTED, message, null);
    }

    public static CallNotSentException inUse(String workloads) {
        CallNotSentException inUse = hostProblem(workloads);
        inUse.workload = true;
        return inUse;
    }

    public static CallNotSentException rebooted(String bootId) {
        return new CallNotSentException(
                StepFailure.Cause.REBOOTED, Code.ABORTED, "the host has rebooted since the call was planned", bootId);
    }

    /** UNAUTHENTICATED is what the driver would answer to a call without its secrets. */
    static CallNotSentException unreadableSecrets(String message) {
        return new CallNotSentException(StepFailure.Cause.NOT_SENT, Code.UNAUTHENTICATED, message, null);
    }

    static CallNotSentException pluginNotReady(PluginHealth health) {
        return new CallNotSentException(
                StepFailure.Cause.PLUGIN_AWAY,
                Code.UNAVAILABLE,
                Objects.requireNonNullElse(health.message(), "it is starting."),
                null);
    }

    public static CallNotSentException windowClosed() {
        return new CallNotSentException(
                StepFailure.Cause.LATE,
                Code.DEADLINE_EXCEEDED,
                "the time for sending it had passed, so a fresh step follows",
                null);
    }

    StepFailure.Cause reason() {
        return reason;
    }

    boolean workload() {
        return workload;
    }

    Code code() {
        return code;
    }

    @Nullable
    String bootId() {
        return bootId;
    }
}
