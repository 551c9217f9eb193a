package berth.workflows.message;

import berth.model.problem.ProblemCode;
import berth.model.text.Times;
import berth.workflows.step.SendWindow;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a request, and when an API process read it. An Update that its sender gave up on can still be delivered, so
 * each one expires.
 *
 * @param api the process whose clock gave {@code sentAt}; absent from 0.1.0 and from node workers
 * @param resent its client was still waiting after a workflow had found it stale, or as it left in a Signal
 */
public record Stamp(
        String by,
        Instant sentAt,
        @Nullable String api,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean resent) {
    public static final Duration LIFETIME = Duration.ofSeconds(10);

    public Stamp(String by, Instant sentAt) {
        this(by, sentAt, null, false);
    }

    /** For a request that a cluster worker makes by itself, and sends at once. */
    public static Stamp ofWorker(String by, Instant now) {
        return new Stamp(by, now, "worker", true);
    }

    public void requireFresh(Instant now) {
        if (now.isAfter(sentAt.plus(LIFETIME))) {
            throw ProblemCode.STALE_REQUEST.refusal(
                    "The request was sent at %s and reached a cluster worker at %s. Send it again; if this goes on, compare the clocks of the API and Temporal.",
                    Times.format(sentAt), Times.format(now));
        }
    }

    /** Refuses a request that a deletion sent at {@code deletedAt} has overtaken, for a sender that names no API. */
    public void requireAfter(@Nullable Instant deletedAt) {
        if (api == null && deletedAt != null && !sentAt.isAfter(deletedAt)) {
            throw ProblemCode.STALE_REQUEST.refusal(
                    "A later detach or deletion overtook this request. Send it again if it is still wanted.");
        }
    }

    /** Whether it was read before the other for certain. The clocks of two API processes may differ. */
    public boolean precedes(Stamp other) {
        Duration doubt = Objects.equals(api, other.api) ? Duration.ZERO : SendWindow.CLOCK_SKEW;
        return api != null && other.api != null && sentAt.plus(doubt).isBefore(other.sentAt);
    }
}
