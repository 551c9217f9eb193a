package berth.cli.server;

import berth.io.StartupException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Closes a process's parts in reverse order when it fails to start, ends, or is sent SIGTERM or SIGINT. */
public final class Lifetime implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lifetime.class);

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final CompletableFuture<@Nullable Void> failure = new CompletableFuture<>();
    private volatile boolean closing;
    private volatile boolean serving;

    private Lifetime() {}

    public static Lifetime untilSignal() {
        Lifetime lifetime = new Lifetime();
        Runtime.getRuntime().addShutdownHook(new Thread(lifetime::onShutdown, "berth-stop"));
        return lifetime;
    }

    /** Starts a part and keeps it to close. Shutdown waits for a start in progress, so that no part is left open. */
    public synchronized <T extends AutoCloseable> T start(Supplier<T> start) {
        requireRunning();
        T part = start.get();
        parts.push(part);
        return part;
    }

    public void onClose(AutoCloseable action) {
        start(() -> action);
    }

    /** Ends {@link #serve} if a part reports, after its start, that it cannot go on. */
    public void stopOn(CompletableFuture<?> partsFailure) {
        var unused = partsFailure.exceptionally(reason -> {
            failure.completeExceptionally(reason);
            return null;
        });
    }

    /** Throws if a part has failed, or a signal has come. */
    public void requireRunning() {
        if (closing) {
            throw new StartupException("Stopped while starting.");
        }
        try {
            failure.getNow(null);
        } catch (CompletionException e) {
            throw e.getCause() instanceof StartupException reason ? reason : e;
        }
    }

    /** Blocks until a part fails, and throws that failure. From here on, a signal ends the process with exit code 0. */
    public void serve() throws InterruptedException {
        serving = true;
        failure.exceptionally(reason -> null).join();
        if (closing) {
            Thread.currentThread().join(); // A part ended because it was closed; the shutdown hook ends the JVM.
        }
        serving = false;
        requireRunning();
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
            close(); // Blocks until the thread that is already closing has finished.
            return;
        }
        LOG.info("Stopping. Calls in flight finish first, and nothing is unmounted.");
        close();
        if (serving) {
            Runtime.getRuntime().halt(0);
        }
    }
}
