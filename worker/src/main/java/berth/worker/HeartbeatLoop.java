package berth.worker;

import berth.model.problem.Refusal;
import berth.temporal.Liveness;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a worker's heartbeats and runs its {@link Reporter}. A gap between two heartbeats shows that the worker was
 * frozen or cut off. It then registers again, which resumes the work that waited for it.
 */
final class HeartbeatLoop {
    private static final Logger LOG = LoggerFactory.getLogger(HeartbeatLoop.class);
    /** Shorter than the time after which a step that no worker takes is requeued, so no such gap goes unnoticed. */
    private static final Duration ABSENCE = Liveness.INTERVAL.multipliedBy(2);
    /** How often to check that Temporal still has what was reported. */
    private static final Duration RECHECK = Duration.ofMinutes(1);

    private static final Duration RETRY = Duration.ofMillis(250);

    private final String temporalAddress;
    private final Runnable heartbeat;
    private final InstantSource clock;
    private final Semaphore wakeUps = new Semaphore(0);
    private Instant lastHeartbeat = Instant.EPOCH;
    private Instant registeredAt = Instant.EPOCH;
    private boolean absent = true;
    private boolean warned;

    HeartbeatLoop(String temporalAddress, Runnable heartbeat, InstantSource clock) {
        this.temporalAddress = temporalAddress;
        this.heartbeat = heartbeat;
        this.clock = clock;
    }

    /** Has the reporter run now, without waiting for the next heartbeat. */
    void wake() {
        wakeUps.release();
    }

    /** Runs until the thread is interrupted. */
    void run(Reporter reporter) throws InterruptedException {
        while (true) {
            if (wakeUps.tryAcquire(runOnce(reporter).toMillis() + 1, TimeUnit.MILLISECONDS)) {
                wakeUps.drainPermits();
            }
        }
    }

    /** Does what is due, and returns how long to wait. */
    Duration runOnce(Reporter reporter) {
        try {
            if (absent || isOlder(lastHeartbeat, Liveness.INTERVAL)) {
                heartbeat.run();
                absent |= isOlder(lastHeartbeat, ABSENCE);
                lastHeartbeat = clock.instant();
            }
            if (absent || isOlder(registeredAt, RECHECK)) {
                reporter.register(absent);
                registeredAt = clock.instant();
                absent = false;
            }
            reporter.report();
            if (warned) {
                LOG.info("Temporal is back.");
                warned = false;
            }
            return Duration.between(clock.instant(), lastHeartbeat.plus(Liveness.INTERVAL));
        } catch (Refusal unreachable) {
            if (!warned && !Thread.currentThread().isInterrupted()) {
                LOG.warn(
                        "Lost touch with Temporal at {}; mounts stay as they are. {}",
                        temporalAddress,
                        unreachable.getMessage());
            }
            warned = true;
            absent = true;
            return RETRY;
        }
    }

    /** Also true when the clock has been set back by that much. */
    private boolean isOlder(Instant instant, Duration age) {
        return Duration.between(instant, clock.instant()).abs().compareTo(age) >= 0;
    }
}
