package berth.cli.server;

import berth.core.StartupException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of a process, closed last first when it fails to start, ends or is sent SIGTERM or SIGINT. */
public final class Lifetime implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lifetime.class);

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private volatile boolean closing;
    private volatile boolean serving;

    private Lifetime() {}

    public static Lifetime untilSignal() {
        Lifetime lifetime = new Lifetime();
        Runtime.getRuntime().addShutdownHook(new Thread(lifetime::onShutdown, "berth-stop"));
        return lifetime;
    }

    /** Runs {@code start} and keeps its part. A signal waits for it, so that nothing starts and is never closed. */
    public synchronized <T extends AutoCloseable> T start(Supplier<T> start) {
        if (closing) {
            throw new StartupException("Stopped while starting.");
        }
        T part = start.get();
        parts.push(part);
        return part;
    }

    public void onClose(AutoCloseable action) {
        start(() -> action);
    }

    /** Never returns. A signal is now the normal way to end, and gives exit code 0. */
    public void serve() throws InterruptedException {
        serve(new CountDownLatch(1));
    }

    /** The same, but returns if {@code failed} opens before a signal comes. */
    public void serve(CountDownLatch failed) throws InterruptedException {
        serving = true;
        failed.await();
        if (closing) {
            Thread.currentThread().join();
        }
        serving = false;
    }

    public boolean isClosing() {
        return closing;
    }

    @Override
    public void close() {
        closing = true;
        synchronized (this) {
            while (!parts.isEmpty()) {
                try {
                    parts.pop().close();
                } catch (Exception e) {
                    LOG.warn("A part of this process did not stop cleanly.", e);
                }
            }
        }
    }

    private void onShutdown() {
        if (closing) {
            close(); // Waits for the thread that began it.
            return;
        }
        LOG.info("Stopping. Calls in flight finish first, and nothing is unmounted.");
        close();
        if (serving) {
            Runtime.getRuntime().halt(0);
        }
    }
}
