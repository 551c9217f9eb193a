package berth.temporal;

import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets callers with the same question share one read, since Temporal allows only a few lists a second. A caller gets a
 * read that began after it asked, so sharing adds no lag.
 */
public final class SharedReads {
    /** Between the starts of two reads, while several callers ask. */
    private static final Duration SPACING = Duration.ofMillis(250);

    private final Executor threads = Executors.newCachedThreadPool(Threads.named("shared-read"));
    private final Map<Object, Read> next = new HashMap<>();
    private final Set<Object> served = new HashSet<>();

    private static final class Read {
        private final CompletableFuture<Object> result = new CompletableFuture<>();
        private final Supplier<?> call;
        private int callers;

        Read(Supplier<?> call) {
            this.call = call;
        }
    }

    /** Equal questions must have the same {@code call}. */
    @SuppressWarnings("unchecked")
    public <V> V read(Object question, Supplier<V> call) {
        return (V) Parallel.await(join(question, call));
    }

    private synchronized CompletableFuture<Object> join(Object question, Supplier<?> call) {
        Read read = next.computeIfAbsent(question, unused -> new Read(call));
        read.callers++;
        if (served.add(question)) {
            threads.execute(() -> serve(question));
        }
        return read.result;
    }

    private synchronized @Nullable Read take(Object question) {
        Read read = next.remove(question);
        if (read == null) {
            served.remove(question);
        }
        return read;
    }

    private void serve(Object question) {
        for (Read read = take(question); read != null; read = take(question)) {
            Stopwatch took = Stopwatch.createStarted();
            try {
                read.result.complete(read.call.get());
            } catch (RuntimeException e) {
                failWaitingToo(question, e);
                read.result.completeExceptionally(e);
            }
            if (read.callers > 1) {
                Threads.pause(Comparators.max(Duration.ZERO, SPACING.minus(took.elapsed())));
            }
        }
    }

    /** They would otherwise wait for Temporal twice as long as any other request. */
    private synchronized void failWaitingToo(Object question, RuntimeException failure) {
        if (failure instanceof Refusal refusal && refusal.problem().code() == ProblemCode.UNAVAILABLE) {
            Optional.ofNullable(next.remove(question)).ifPresent(read -> read.result.completeExceptionally(failure));
        }
    }
}
