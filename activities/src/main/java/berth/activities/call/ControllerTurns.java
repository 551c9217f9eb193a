package berth.activities.call;

import berth.workflows.step.SendWindow;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Runs a controller's calls one at a time, whatever their volumes, where its driver races. */
public final class ControllerTurns {
    private final Lock inProcess = new ReentrantLock(true);
    private final ClusterLock acrossWorkers;
    private final boolean always;

    /** Without {@code always}, only the steps whose plugin's settings say so take turns. */
    public ControllerTurns(ClusterLock acrossWorkers, boolean always) {
        this.acrossWorkers = acrossWorkers;
        this.always = always;
    }

    /** For a socket that no other worker calls. */
    public static ControllerTurns onThisHost() {
        return new ControllerTurns(window -> Optional.of(() -> {}), false);
    }

    <R> R take(SendWindow window, Supplier<R> calls) {
        if (!always && !window.isSerial()) {
            return calls.get();
        }
        return StepAttempt.locked(inProcess, window, () -> {
            Runnable release = acrossWorkers.acquire(window).orElseThrow(CallNotSentException::windowClosed);
            try {
                return calls.get();
            } finally {
                release.run();
            }
        });
    }
}
