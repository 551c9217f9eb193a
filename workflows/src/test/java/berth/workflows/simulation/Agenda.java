package berth.workflows.simulation;

import berth.model.text.Times;
import berth.workflows.VolumeSamples;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;

/** Simulated time, and the dice. */
final class Agenda {
    private record Item(Instant at, long order, Runnable action) {}

    private final Random random;
    private final PriorityQueue<Item> items =
            new PriorityQueue<>(Comparator.comparing(Item::at).thenComparing(Item::order));
    private final Deque<String> log = new ArrayDeque<>();
    private Instant now = VolumeSamples.START;
    private long order;

    Agenda(long seed) {
        random = new Random(seed);
    }

    Instant now() {
        return now;
    }

    void at(Instant time, Runnable action) {
        items.add(new Item(Times.latest(now, time), order++, action));
    }

    void within(Duration limit, Runnable action) {
        at(timeWithin(limit), action);
    }

    Instant timeWithin(Duration limit) {
        return now.plusMillis(random.nextLong(Math.max(1, limit.toMillis())));
    }

    void runFor(Duration duration) {
        Instant end = now.plus(duration);
        for (int turns = 0; !items.isEmpty() && !items.peek().at().isAfter(end); turns++) {
            check(turns < 20_000, "the work never comes to rest");
            Item next = items.remove();
            now = next.at();
            next.action().run();
        }
        now = end;
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    void log(String line) {
        log.add(Duration.between(VolumeSamples.START, now).toMillis() + " " + line);
        if (log.size() > 70) {
            log.remove();
        }
    }

    void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise + ", after:\n" + String.join("\n", log));
        }
    }
}
