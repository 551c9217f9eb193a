package berth.workflows.progress;

import berth.model.text.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Why something cannot go on yet, and until when if that is known. */
public record Blocker(
        WaitingFor waitingFor, String reason, @Nullable Instant until) {
    public Blocker(WaitingFor waitingFor, String reason) {
        this(waitingFor, reason, null);
    }

    public static Blocker forLateCall(Instant until) {
        return new Blocker(
                WaitingFor.EARLIER_CALL,
                "A worker fell silent during an earlier call, which can still take effect until " + Times.format(until)
                        + ".",
                until);
    }
}
