package berth.client.backup;

import java.time.Duration;
import java.util.function.LongConsumer;

/** Counts records, and every few seconds says how far a long run has got. */
final class RecordCounter {
    private static final Duration INTERVAL = Duration.ofSeconds(3);

    private final LongConsumer progress;
    private long count;
    private long saidAtNanos = System.nanoTime();

    RecordCounter(LongConsumer progress) {
        this.progress = progress;
    }

    void add(int records) {
        count += records;
        if (System.nanoTime() - saidAtNanos > INTERVAL.toNanos()) {
            saidAtNanos = System.nanoTime();
            progress.accept(count);
        }
    }

    long count() {
        return count;
    }
}
