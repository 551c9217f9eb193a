package berth.files.syntax;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Passes each warning on once, though many claims may share the class that causes it. */
public final class WarningLog {
    private final Set<String> given = new HashSet<>();
    private final Consumer<String> listener;

    public WarningLog(Consumer<String> listener) {
        this.listener = listener;
    }

    public void add(SourceLine place, String message) {
        String warning = place.prefix(message);
        if (given.add(warning)) {
            listener.accept(warning);
        }
    }
}
