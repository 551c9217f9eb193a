package berth.workflows.message;

import berth.model.problem.ProblemCode;
import berth.model.text.Times;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a request, and when by the sender's clock. An Update that its sender gave up on can still be delivered,
 * so each one expires.
 */
public record Stamp(String by, Instant sentAt) {
    public static final Duration LIFETIME = Duration.ofSeconds(10);

    public void requireFresh(Instant now) {
        if (now.isAfter(sentAt.plus(LIFETIME))) {
            throw ProblemCode.STALE_REQUEST.refusal(
                    "The request was sent at %s and reached a cluster worker at %s. Send it again; if this goes on, compare the clocks of the API and Temporal.",
                    Times.format(sentAt), Times.format(now));
        }
    }

    /** Refuses a request that a deletion sent at {@code deletedAt} has overtaken. */
    public void requireAfter(@Nullable Instant deletedAt) {
        if (deletedAt != null && !sentAt.isAfter(deletedAt)) {
            throw ProblemCode.STALE_REQUEST.refusal(
                    "A later DELETE overtook this request. Send it again if it is still wanted.");
        }
    }
}
