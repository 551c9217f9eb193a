package berth.client;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The top-level client commands. Each prints its own errors and returns its exit code. */
public final class ClientCommands {
    private ClientCommands() {}

    /** Picocli command objects by name, in the order of the help. None is loaded until it is asked for. */
    public static Map<String, Supplier<Object>> byName() {
        return new LinkedHashMap<>();
    }
}
