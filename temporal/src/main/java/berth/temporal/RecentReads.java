package berth.temporal;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Keeps what was read for a short time. What is in use is read again in the background, so that no caller waits. */
public final class RecentReads<K, V> {
    private final long lifetimeNanos;
    private final Cache<K, Read<V>> reads;

    private record Read<V>(long startedAt, CompletableFuture<V> result, AtomicBoolean renewed) {
        Read(CompletableFuture<V> result) {
            this(System.nanoTime(), result, new AtomicBoolean());
        }

        long age() {
            return System.nanoTime() - startedAt;
        }
    }

    public RecentReads(Duration lifetime) {
        lifetimeNanos = lifetime.toNanos();
        reads = CacheBuilder.newBuilder()
                .maximumSize(20_000)
                .expireAfterWrite(lifetime)
                .build();
    }

    public V get(K key, Supplier<V> read) {
        return Parallel.await(begin(key, read));
    }

    /** The result of a read that began within the lifetime. A failure is not kept. */
    public CompletableFuture<V> begin(K key, Supplier<V> read) {
        Read<V> fresh = new Read<>(new CompletableFuture<>());
        Read<V> kept = reads.asMap()
                .merge(
                        key,
                        fresh,
                        (last, next) ->
                                last.age() < lifetimeNanos && !last.result.isCompletedExceptionally() ? last : next);
        if (kept.equals(fresh)) {
            run(fresh, read);
        } else if (kept.age() > lifetimeNanos / 2 && !kept.renewed.getAndSet(true)) {
            var unused = fresh.result.thenRun(() -> reads.asMap().replace(key, kept, fresh));
            run(fresh, read);
        }
        return kept.result;
    }

    public void put(K key, V value) {
        reads.put(key, new Read<>(CompletableFuture.completedFuture(value)));
    }

    public void forget(K key) {
        reads.invalidate(key);
    }

    private static <V> void run(Read<V> read, Supplier<V> call) {
        var unused = read.result.completeAsync(call, Parallel.DETACHED);
    }
}
