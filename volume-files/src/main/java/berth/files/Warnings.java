package berth.files;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Passes each warning on once, though many claims may share the class that causes it. */
final class Warnings {
    private final Set<String> given = new HashSet<>();
    private final Consumer<String> listener;

    Warnings(Consumer<String> listener) {
        this.listener = listener;
    }

    void add(Place place, String message) {
        String warning = place.say(message);
        if (given.add(warning)) {
            listener.accept(warning);
        }
    }
}
