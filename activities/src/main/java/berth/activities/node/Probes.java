package berth.activities.node;

import berth.model.id.VolumeId;
import berth.temporal.Threads;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the checks that can hang, each on a thread that may never come back, and never one beside its own last run. */
final class Probes {
    static final Duration HUNG = Duration.ofSeconds(5);

    /** Long enough for nearly every mount, so that one thread serves them all in turn. */
    private static final Duration BRIEF = Duration.ofMillis(20);

    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("mount-probe"));
    private final Map<Key, Running> running = new ConcurrentHashMap<>();

    private record Key(VolumeId volume, String subject) {}

    private record Running(CompletableFuture<?> answer, long hungAtNanos, boolean stale) {}

    /** {@code answer} is absent while there is none yet. */
    record Outcome<T>(@Nullable T answer, boolean hung) {}

    /** Gives the answer of the probe that is out for this subject, and starts one if none is. */
    <T> Outcome<T> poll(VolumeId volume, String subject, Class<T> type, Supplier<T> probe) {
        Key key = new Key(volume, subject);
        running.computeIfPresent(
                key, (same, earlier) -> earlier.stale() && earlier.answer().isDone() ? null : earlier);
        boolean fresh = !running.containsKey(key);
        Running current = running.computeIfAbsent(
                key,
                same -> new Running(
                        CompletableFuture.supplyAsync(probe, threads), System.nanoTime() + HUNG.toNanos(), false));
        if (!ends(current, fresh ? BRIEF.toNanos() : 0)) {
            return new Outcome<>(null, System.nanoTime() - current.hungAtNanos() > 0);
        }
        running.remove(key);
        return new Outcome<>(type.cast(current.answer().join()), false);
    }

    /** A probe keeps its mount busy, so a step waits for those that do not hang. Their answers are then out of date. */
    void settle(VolumeId volume) {
        running.forEach((key, probe) -> {
            if (key.volume().equals(volume)) {
                boolean ended = ends(probe, probe.hungAtNanos() - System.nanoTime());
                running.compute(
                        key, (same, unused) -> ended ? null : new Running(probe.answer(), probe.hungAtNanos(), true));
            }
        });
    }

    private static boolean ends(Running probe, long withinNanos) {
        try {
            Uninterruptibles.getUninterruptibly(probe.answer(), withinNanos, TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException | TimeoutException e) {
            return probe.answer().isDone();
        }
    }
}
