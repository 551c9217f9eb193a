package berth.worker;

import berth.model.problem.Refusal;
import berth.temporal.Liveness;
import berth.temporal.Threads;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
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

    private static final Duration RETRY = Duration.ofMillis(250);

    private final String temporalAddress;
    private final Runnable heartbeat;
    private final Runnable prepareNamespace;
    private final InstantSource clock;
    private final Semaphore wakeUps = new Semaphore(0);
    private Instant lastHeartbeat = Instant.EPOCH;
    private Instant registeredAt = Instant.EPOCH;
    private boolean absent = true;
    private int failures;
    private volatile boolean suspectsLoss;
    private final AtomicBoolean beatDue = new AtomicBoolean();

    HeartbeatLoop(String temporalAddress, Runnable heartbeat, Runnable prepareNamespace, InstantSource clock) {
        this.prepareNamespace = prepareNamespace;
        this.temporalAddress = temporalAddress;
        this.heartbeat = heartbeat;
        this.clock = clock;
    }

    /** Has the reporter run now, without waiting for the next heartbeat. */
    void wake() {
        wakeUps.release();
    }

    /** The worker has a new task queue. */
    void beatNow() {
        beatDue.set(true);
        wake();
    }

    /** Temporal may have lost what was reported, with no gap to show for it. */
    void registerAgain() {
        suspectsLoss = true;
        wake();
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
        absent |= suspectsLoss;
        suspectsLoss = false;
        try {
            if (beatDue.getAndSet(false) || absent || isOlder(lastHeartbeat, Liveness.INTERVAL)) {
                heartbeat.run();
                absent |= isOlder(lastHeartbeat, ABSENCE);
                lastHeartbeat = clock.instant();
            }
            if (absent) {
                prepareNamespace.run();
            }
            if (absent || isOlder(registeredAt, reporter.recheck())) {
                reporter.register(absent);
                registeredAt = clock.instant();
                absent = false;
            }
            reporter.report();
            if (failures > 0) {
                LOG.info("Temporal is back.");
                failures = 0;
            }
            return Duration.between(clock.instant(), lastHeartbeat.plus(Liveness.INTERVAL));
        } catch (Refusal unreachable) {
            if (failures == 0 && !Thread.currentThread().isInterrupted()) {
                LOG.warn(
                        "Lost touch with Temporal at {}; mounts stay as they are. {}",
                        temporalAddress,
                        unreachable.getMessage());
            }
            absent = true;
            return Threads.backoff(RETRY, ++failures);
        }
    }

    /** Also true when the clock has been set back by that much. */
    private boolean isOlder(Instant instant, Duration age) {
        return Duration.between(instant, clock.instant()).abs().compareTo(age) >= 0;
    }
}
