package berth.testkit.stack;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits on conditions. The limit is there to end a test that is stuck, and says nothing about speed. */
public final class Await {
    public static final Duration LIMIT = Duration.ofSeconds(Long.getLong("berth.patience", 300));

    private Await() {}

    public static ConditionFactory that(String what) {
        return Awaitility.await(what)
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                // Many tests poll at once, and at a fixed short interval they would starve what they wait for.
                .pollInterval((count, previous) -> Duration.ofMillis(Math.min(1000, 100L * count)))
                .atMost(LIMIT);
    }

    /** For a fault that has to last a while, or to show that nothing happens for a while. */
    public static void letPass(Duration time) {
        try {
            Thread.sleep(Math.max(0, time.toMillis()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
