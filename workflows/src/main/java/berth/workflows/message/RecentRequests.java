package berth.workflows.message;

import berth.model.problem.ProblemCode;
import berth.workflows.step.SendWindow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The last request for one thing from each API process, so that no request takes effect after a later one. */
public final class RecentRequests {
    private static final Duration KEPT = Stamp.LIFETIME.plus(SendWindow.CLOCK_SKEW.multipliedBy(2));

    private final List<Stamp> stamps = new ArrayList<>();

    /** Returns whether it was kept. One that names no API process is not. */
    public boolean add(Stamp stamp) {
        if (stamp.api() == null || stamps.stream().anyMatch(kept -> sameApi(kept, stamp) && stamp.precedes(kept))) {
            return false;
        }
        stamps.removeIf(kept -> sameApi(kept, stamp));
        expire(stamp.sentAt());
        return stamps.add(stamp);
    }

    public boolean anyAfter(Stamp stamp) {
        return stamps.stream().anyMatch(stamp::precedes);
    }

    /**
     * Throws if a later request has been applied. Where two clocks cannot tell, the request is stale: its API sends it
     * again only if its client still waits, which shows that it has not been given up for the other.
     */
    public void requireLatest(Stamp stamp, String subject) {
        if (anyAfter(stamp)) {
            throw ProblemCode.OVERTAKEN.refusal(
                    "A later request for %s got there first, so this one was dropped. Send it again if it is still wanted.",
                    subject);
        }
        if (stamp.api() != null
                && !stamp.resent()
                && stamps.stream().anyMatch(kept -> !sameApi(kept, stamp) && !kept.precedes(stamp))) {
            throw ProblemCode.STALE_REQUEST.refusal(
                    "Another request for %s came at about the same time. Send this one again if it is still wanted.",
                    subject);
        }
    }

    /** Returns whether none is left. */
    public boolean expire(Instant now) {
        stamps.removeIf(kept -> kept.sentAt().plus(KEPT).isBefore(now));
        return stamps.isEmpty();
    }

    private static boolean sameApi(Stamp one, Stamp other) {
        return Objects.equals(one.api(), other.api());
    }
}
