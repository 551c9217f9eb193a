package berth.client.plugin.install;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Repeats checks until they pass, within one time limit for all of them. */
final class Poller {
    private static final Duration PAUSE = Duration.ofMillis(250);

    private final Duration limit;
    private Duration used = Duration.ZERO;

    Poller(Duration limit) {
        this.limit = limit;
    }

    /** Returns the last problem if time runs out. It checks at least once. */
    Optional<String> until(Supplier<Optional<String>> problem) {
        long start = System.nanoTime() - used.toNanos();
        while (true) {
            Optional<String> found = problem.get();
            used = Duration.ofNanos(System.nanoTime() - start);
            if (found.isEmpty() || used.compareTo(limit) >= 0) {
                return found;
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }
}
