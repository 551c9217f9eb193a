package berth.client.plugin.test;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Lets Ctrl-C end a wait for something that ignores interrupts: a request, or a read of a mount that hangs. The first
 * Ctrl-C ends the checks, and the second the clean-up.
 */
final class Waiter {
    /** Time for a request under way to reach the API, which then keeps it ahead of the clean-up's DELETE. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final CompletableFuture<Boolean> first = new CompletableFuture<>();
    private final CompletableFuture<Boolean> second = new CompletableFuture<>();
    private CompletableFuture<Boolean> stop = first;

    void interrupt() {
        if (!first.complete(true)) {
            second.complete(true);
        }
    }

    boolean interrupted() {
        return stop.isDone();
    }

    void beginCleanUp() {
        stop = second;
    }

    /** Empty if the limit or an interrupt came first. The work then goes on, on a thread that does not hold the JVM. */
    <T> Optional<T> await(Duration limit, Supplier<T> work) {
        CompletableFuture<Optional<T>> result =
                CompletableFuture.supplyAsync(() -> Optional.of(work.get()), Waiter::startDaemon);
        var unused = stop.thenCompose(
                interrupted -> result.completeOnTimeout(Optional.empty(), GRACE.toMillis(), TimeUnit.MILLISECONDS));
        try {
            return result.completeOnTimeout(Optional.empty(), limit.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Returns early on an interrupt. */
    void pause(Duration time) {
        stop.copy()
                .completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private static void startDaemon(Runnable work) {
        Thread thread = new Thread(work, "plugin-test");
        thread.setDaemon(true);
        thread.start();
    }
}
