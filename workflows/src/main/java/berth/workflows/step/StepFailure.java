package berth.workflows.step;

import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.workflows.retry.RetryTable;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a round of a step ended. A step's calls are made in order, so two counts tell what it did.
 *
 * @param finished how many calls are confirmed
 * @param touched how many may have taken effect, in any attempt; the others were refused or never sent
 * @param nothingMounted the worker saw nothing mounted at the path of a failed undo call
 * @param workload a process on the host still uses the volume, and the error names it
 * @param bootId the host's boot ID, when the cause is that it has rebooted
 */
public record StepFailure(
        Cause cause,
        CallError error,
        int attempts,
        int finished,
        int touched,
        boolean nothingMounted,
        boolean workload,
        @Nullable String bootId) {
    public enum Cause {
        /** The driver answered with an error, or the mount table contradicts its answer. */
        ANSWERED,
        /** Something on the worker's host kept the call from being sent. */
        @JsonEnumDefaultValue
        NOT_SENT,
        /** The plugin is not connected or not ready. */
        PLUGIN_AWAY,
        /** The window closed before the call could start. */
        LATE,
        REBOOTED,
        CANCELLED,
        /** No worker took the step. */
        NO_WORKER,
        /** A worker took the step and fell silent. It may yet make its calls. */
        LOST
    }

    /** A round that no worker reported on, and that may have done anything. */
    public static StepFailure unreported(Cause cause, StepKind kind, String message, Instant now) {
        Code code = cause == Cause.CANCELLED ? Code.CANCELLED : Code.UNAVAILABLE;
        return new StepFailure(
                cause,
                new CallError(kind.callName(0), code, message, now),
                1,
                0,
                Math.max(1, kind.rpcs().size()),
                false,
                false,
                null);
    }

    public static StepFailure neverTaken(StepKind kind, Instant now) {
        CallError error = new CallError(kind.callName(0), Code.UNAVAILABLE, "no worker took the call", now);
        return new StepFailure(Cause.NO_WORKER, error, 1, 0, 0, false, false, null);
    }

    /** What the retry table makes of it. Whatever says nothing about the request itself is requeued. */
    public RetryTable.Action action(StepKind kind) {
        boolean judged = (cause == Cause.ANSWERED || cause == Cause.NOT_SENT)
                && !kind.rpcs().isEmpty();
        return judged ? RetryTable.rule(kind.rpcs().get(finished), error.code()).action() : RetryTable.Action.REQUEUE;
    }

    /** Whether the next step should follow at once, with nothing to show for this one. */
    public boolean blameless() {
        return cause == Cause.LATE || cause == Cause.REBOOTED || cause == Cause.CANCELLED;
    }

    /** Whether the worker may have sent a call, even one that changed nothing. */
    public boolean mayHaveSent() {
        return touched > 0 || attempts > 1 || cause == Cause.ANSWERED;
    }
}
