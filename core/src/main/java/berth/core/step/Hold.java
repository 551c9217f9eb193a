package berth.core.step;

import berth.core.text.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Why something cannot go on yet, and until when if that is known. */
public record Hold(
        WaitingFor waitingFor, String reason, @Nullable Instant until) {
    public Hold(WaitingFor waitingFor, String reason) {
        this(waitingFor, reason, null);
    }

    public static Hold forLateCall(Instant until) {
        return new Hold(
                WaitingFor.EARLIER_CALL,
                "A worker fell silent during an earlier call, which can still take effect until " + Times.format(until)
                        + ".",
                until);
    }
}
