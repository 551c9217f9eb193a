package berth.client.docker;

import berth.model.text.Durations;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The time that one call may take. It also ends when the engine hangs up, or the plugin stops. */
final class CallDeadline {
    private static final Duration PAUSE = Duration.ofMillis(150);

    private final Duration limit;
    private final BooleanSupplier abandoned;
    private final long startNanos = System.nanoTime();

    CallDeadline(Duration limit, BooleanSupplier abandoned) {
        this.limit = limit;
        this.abandoned = abandoned;
    }

    Duration limit() {
        return limit;
    }

    boolean hasLasted(Duration time) {
        return System.nanoTime() - startNanos >= time.toNanos();
    }

    /** Sleeps a moment, or throws if the time is up. {@code obstacle} is a sentence on what it is waiting for. */
    void pause(String obstacle) {
        if (abandoned.getAsBoolean()) {
            throw new DockerCallException("The engine gave up, or the plugin is stopping. " + obstacle);
        }
        if (hasLasted(limit)) {
            throw new DockerCallException("Gave up after " + Durations.format(limit) + ". " + obstacle);
        }
        LockSupport.parkNanos(PAUSE.toNanos());
    }
}
