package berth.testkit.chaos;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Returns items in random order, each once before any repeats, so that even a short run sees them all. */
final class ShuffledCycle<T> {
    private final List<T> items;
    private final Random random;
    private final List<T> left = new ArrayList<>();

    ShuffledCycle(Random random, List<T> items) {
        this.items = items;
        this.random = random;
    }

    synchronized T next() {
        if (left.isEmpty()) {
            left.addAll(items);
            Collections.shuffle(left, random);
        }
        return left.remove(left.size() - 1);
    }
}
