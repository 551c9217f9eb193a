package berth.testkit.chaos;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Deals every card once before any comes again, so that even a short run sees every kind. */
final class Deck<T> {
    private final List<T> cards;
    private final Random random;
    private final List<T> left = new ArrayList<>();

    Deck(Random random, List<T> cards) {
        this.cards = cards;
        this.random = random;
    }

    T deal() {
        if (left.isEmpty()) {
            left.addAll(cards);
            Collections.shuffle(left, random);
        }
        return left.remove(left.size() - 1);
    }
}
