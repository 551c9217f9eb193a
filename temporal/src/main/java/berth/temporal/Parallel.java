package berth.temporal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.grpc.Context;
import io.grpc.Deadline;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes calls to Temporal side by side, so that many cost the round trips of one. */
public final class Parallel {
    private static final int MOST_THREADS = 256;

    /** Past its limit the caller does the work itself, so nested uses cannot wait for each other. */
    private static final Executor THREADS = new ThreadPoolExecutor(
            0,
            MOST_THREADS,
            10,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Threads.named("read"),
            new ThreadPoolExecutor.CallerRunsPolicy());

    /** Its calls have deadlines of their own, and not their caller's. */
    static final Executor DETACHED = Context.ROOT.fixedContextExecutor(THREADS);

    private Parallel() {}

    /** The results keep their order, and the calls the caller's deadline. */
    public static <T, R> List<R> map(List<T> items, int atOnce, Function<T, R> call) {
        if (items.size() < 2) {
            return items.stream().map(call).toList();
        }
        Executor threads = Context.currentContextExecutor(THREADS);
        List<CompletableFuture<List<R>>> parts = Lists.partition(items, (items.size() + atOnce - 1) / atOnce).stream()
                .map(part -> CompletableFuture.supplyAsync(
                        () -> part.stream().map(call).toList(), threads))
                .toList();
        return parts.stream().flatMap(part -> await(part).stream()).toList();
    }

    /** Waits no longer than the caller's deadline, if it has one, and throws what the call threw. */
    public static <R> R await(CompletableFuture<R> call) {
        Deadline deadline = Context.current().getDeadline();
        try {
            return deadline == null
                    ? call.get()
                    : call.get(deadline.timeRemaining(TimeUnit.NANOSECONDS), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        } catch (TimeoutException e) {
            throw new NoAnswer();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new NoAnswer();
        }
    }

    /** Starts a call that has a deadline of its own. */
    public static <R> CompletableFuture<R> begin(Supplier<R> call) {
        return CompletableFuture.supplyAsync(call, DETACHED);
    }
}
