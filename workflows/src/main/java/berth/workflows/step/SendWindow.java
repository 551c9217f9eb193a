package berth.workflows.step;

import berth.model.id.NodeId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * When a step may make its calls. CSI has no fencing token, so time is what keeps a late call from landing after its
 * opposite: none starts after {@code sendBy}, and none has a deadline beyond {@code rpcTimeout}.
 *
 * @param askedAt when a user or an operator last asked for an undo; a freeze holds those from before it
 * @param reportOf the node whose report a freeze needs first, since the step goes past its ledger
 * @param policy absent for a plugin without settings
 */
public record SendWindow(
        Instant sendBy,
        Duration rpcTimeout,
        @Nullable Instant askedAt,
        @Nullable NodeId reportOf,
        @Nullable CallPolicy policy) {
    public static final Duration LENGTH = Duration.ofSeconds(10);

    /** How far a worker's clock may be behind Temporal's. A worker that sees more sends nothing. */
    public static final Duration CLOCK_SKEW = Duration.ofSeconds(2);

    public static SendWindow opening(Instant now, Duration rpcTimeout) {
        return new SendWindow(now.plus(LENGTH), rpcTimeout, null, null, null);
    }

    public static SendWindow opening(Instant now, CallPolicy policy) {
        return new SendWindow(now.plus(LENGTH), Collections.max(policy.timeouts()), null, null, policy);
    }

    /** Of the call that follows {@code finished} others. */
    public Duration timeoutOfCall(int finished) {
        return policy == null ? rpcTimeout : policy.timeouts().get(finished);
    }

    public boolean isSerial() {
        return policy != null && policy.serial();
    }

    public boolean checksAnswers() {
        return policy == null || policy.checkAnswers();
    }

    public SendWindow asked(@Nullable Instant at) {
        return new SendWindow(sendBy, rpcTimeout, at, reportOf, policy);
    }

    public SendWindow afterReportOf(NodeId node) {
        return new SendWindow(sendBy, rpcTimeout, askedAt, node, policy);
    }

    /** When the step was scheduled, which tells it from the volume's other steps on its node. */
    public Instant mark() {
        return sendBy.minus(LENGTH);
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
