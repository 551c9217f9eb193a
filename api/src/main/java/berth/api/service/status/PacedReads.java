package berth.api.service.status;

import berth.temporal.Threads;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads each key at most once in a period of the clock, however many callers ask. Periods are aligned, so one caller
 * that asks in each of them causes exactly as many reads as a crowd.
 */
final class PacedReads<K, V> {
    private static final Executor THREADS = Executors.newCachedThreadPool(Threads.named("survey"));

    private final long periodMillis;
    private final int restFactor;
    private final InstantSource clock;
    private final Cache<K, Read> reads = CacheBuilder.newBuilder()
            .maximumSize(256)
            .expireAfterAccess(Duration.ofMinutes(10))
            .build();

    private final class Read {
        private final CompletableFuture<V> result = new CompletableFuture<>();
        private volatile @Nullable V earlier;
        private volatile long validUntil = Long.MAX_VALUE;

        @Nullable
        V newest() {
            return result.isDone() && !result.isCompletedExceptionally() ? result.join() : earlier;
        }
    }

    /** A read that took long is kept for {@code restFactor} times as long, so that it stays a small share of Temporal's work. */
    PacedReads(Duration period, int restFactor, InstantSource clock) {
        this.periodMillis = period.toMillis();
        this.restFactor = restFactor;
        this.clock = clock;
    }

    /** {@code read} is given the last result, if there is one. */
    CompletableFuture<V> begin(K key, Function<@Nullable V, V> read) {
        return current(key, read).result;
    }

    /** While a read is under way, this is the result before it. */
    CompletableFuture<V> newest(K key, Supplier<V> read) {
        Read current = current(key, earlier -> read.get());
        V earlier = current.earlier;
        return earlier == null ? current.result : current.result.copy().completeOnTimeout(earlier, 1, TimeUnit.SECONDS);
    }

    private synchronized Read current(K key, Function<@Nullable V, V> read) {
        Read last = reads.getIfPresent(key);
        long began = clock.millis();
        if (last != null && began < last.validUntil) {
            return last;
        }
        Read next = new Read();
        next.earlier = last == null ? null : last.newest();
        reads.put(key, next);
        THREADS.execute(() -> {
            try {
                V value = read.apply(next.earlier);
                next.validUntil = Math.max(endOfPeriod(began), began + restFactor * (clock.millis() - began));
                next.result.complete(value);
                next.earlier = null;
            } catch (RuntimeException e) {
                next.validUntil = endOfPeriod(began);
                next.result.completeExceptionally(e);
            }
        });
        return next;
    }

    private long endOfPeriod(long millis) {
        return (millis / periodMillis + 1) * periodMillis;
    }
}
