package berth.workflows.step;

import java.time.Duration;
import java.time.Instant;

/**
 * When a step may make its calls. CSI has no fencing token, so time is what keeps a late call from landing after its
 * opposite: none starts after {@code sendBy}, and each has {@code rpcTimeout} as its deadline.
 */
public record SendWindow(Instant sendBy, Duration rpcTimeout) {
    public static final Duration LENGTH = Duration.ofSeconds(10);

    /** How far a worker's clock may be behind Temporal's. A worker that sees more sends nothing. */
    public static final Duration CLOCK_SKEW = Duration.ofSeconds(2);

    public static SendWindow opening(Instant now, Duration rpcTimeout) {
        return new SendWindow(now.plus(LENGTH), rpcTimeout);
    }

    /**
     * When the opposite of an unanswered step may follow it. On a node, the one worker's lock orders calls that have
     * started. Any of several workers may call a controller, so there the call must also have ended.
     */
    public Instant quietAt(StepKind.Side side) {
        Instant lastStart = sendBy.plus(CLOCK_SKEW);
        return side == StepKind.Side.CONTROLLER ? lastStart.plus(rpcTimeout) : lastStart;
    }
}
