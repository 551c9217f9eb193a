package berth.worker;

import berth.model.problem.Refusal;
import berth.temporal.Liveness;
import berth.temporal.TemporalConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps Temporal told that a worker is there, and of what has changed. A gap in its heartbeats is how the worker
 * learns that it was frozen or cut off, so that it can have the work that waited for it resumed.
 */
final class HeartbeatLoop {
    private static final Logger LOG = LoggerFactory.getLogger(HeartbeatLoop.class);
    /** Shorter than the time after which a step that nobody takes is requeued. */
    private static final Duration ABSENCE = Liveness.INTERVAL.multipliedBy(2);
    /** How often to check that Temporal still has what was reported. */
    private static final Duration RECHECK = Duration.ofMinutes(1);

    private static final Duration RETRY = Duration.ofMillis(250);

    /** Both methods throw {@link Refusal} while Temporal is away, and are then called again. */
    interface Reporter {
        /** Called after a start or an absence, with {@code returned} set, and now and then without. */
        void enrol(boolean returned);

        /** Called often. Sends nothing unless something has changed. */
        void report();
    }

    private final TemporalConnection temporal;
    private final String identity;
    private final List<String> queues;
    private final Semaphore nudges = new Semaphore(0);

    HeartbeatLoop(TemporalConnection temporal, String identity, List<String> queues) {
        this.temporal = temporal;
        this.identity = identity;
        this.queues = queues;
    }

    void nudge() {
        nudges.release();
    }

    /** Returns when the thread is interrupted. */
    void keep(Reporter reporter) throws InterruptedException {
        Instant lastBeat = Instant.EPOCH;
        Instant enrolledAt = Instant.EPOCH;
        boolean absent = true;
        boolean complained = false;
        while (true) {
            try {
                if (absent || isOlder(lastBeat, Liveness.INTERVAL)) {
                    Liveness.beat(temporal.client(), identity, queues);
                    absent |= isOlder(lastBeat, ABSENCE);
                    lastBeat = Instant.now();
                }
                if (absent || isOlder(enrolledAt, RECHECK)) {
                    reporter.enrol(absent);
                    enrolledAt = Instant.now();
                    absent = false;
                }
                reporter.report();
                if (complained) {
                    LOG.info("Temporal is back.");
                    complained = false;
                }
            } catch (Refusal away) {
                if (!complained && !Thread.currentThread().isInterrupted()) {
                    LOG.warn(
                            "Lost touch with Temporal at {}; mounts stay as they are. {}",
                            temporal.settings().address(),
                            away.getMessage());
                }
                complained = true;
                absent = true;
            }
            Duration wait = absent ? RETRY : Duration.between(Instant.now(), lastBeat.plus(Liveness.INTERVAL));
            if (nudges.tryAcquire(wait.toMillis() + 1, TimeUnit.MILLISECONDS)) {
                nudges.drainPermits();
            }
        }
    }

    private static boolean isOlder(Instant instant, Duration age) {
        return Duration.between(instant, Instant.now()).abs().compareTo(age) >= 0;
    }
}
