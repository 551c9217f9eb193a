package berth.api.service;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Optional;

/** How often a wait reads its workflow. A read costs Temporal half as much as a workflow task. */
final class Pace {
    /** Hardly anything is done sooner. */
    private static final Duration FIRST = Duration.ofMillis(25);

    private static final Duration SOONEST = Duration.ofMillis(5);
    /** The more workflows are polled, the further apart their reads, so that Temporal has its time for the work. */
    private static final Duration PER_OTHER = Duration.ofMillis(15);

    private static final Duration LONGEST_POLLED = Duration.ofSeconds(3);
    static final Duration SLOWEST = Duration.ofMillis(800);

    private Pace() {}

    /** @param others how many other workflows are being polled */
    static Duration beforeFirstRead(long others) {
        return Comparators.min(FIRST.plus(PER_OTHER.multipliedBy(others)), SLOWEST);
    }

    /** Empty once it is cheaper to listen to the workflow's history. */
    static Optional<Duration> beforeNextRead(Duration waited, long others) {
        return Optional.of(SOONEST.plus(waited.dividedBy(8)).plus(PER_OTHER.multipliedBy(others)))
                .filter(pause -> waited.compareTo(LONGEST_POLLED) < 0 && pause.compareTo(SLOWEST) < 0);
    }
}
