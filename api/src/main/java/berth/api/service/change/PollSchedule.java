package berth.api.service.change;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Optional;

/** How often a wait reads its workflow. A read costs Temporal half as much as a workflow task. */
final class PollSchedule {
    /** Hardly any work finishes sooner than this. */
    private static final Duration FIRST_DELAY = Duration.ofMillis(25);

    private static final Duration MIN_DELAY = Duration.ofMillis(5);
    /** Reads spread out as more workflows are polled, which leaves Temporal time for the work itself. */
    private static final Duration DELAY_PER_OTHER_WORKFLOW = Duration.ofMillis(15);

    private static final Duration MAX_POLLING_TIME = Duration.ofSeconds(3);
    static final Duration MAX_DELAY = Duration.ofMillis(800);

    private PollSchedule() {}

    /** @param others how many other workflows are being polled */
    static Duration beforeFirstRead(long others) {
        return Comparators.min(FIRST_DELAY.plus(DELAY_PER_OTHER_WORKFLOW.multipliedBy(others)), MAX_DELAY);
    }

    /** Empty once it is cheaper to watch the workflow's history. */
    static Optional<Duration> beforeNextRead(Duration waited, long others) {
        return Optional.of(MIN_DELAY.plus(waited.dividedBy(8)).plus(DELAY_PER_OTHER_WORKFLOW.multipliedBy(others)))
                .filter(pause -> waited.compareTo(MAX_POLLING_TIME) < 0 && pause.compareTo(MAX_DELAY) < 0);
    }
}
