package berth.client.command;

import static berth.model.text.InvalidInputException.quote;

import berth.model.text.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Parses the values of options that read {@code KEY=VALUE}. */
public final class KeyValueOptions {
    private KeyValueOptions() {}

    /** A malformed pair is not quoted, as it may be a secret that was typed in the wrong place. */
    public static Map<String, String> parse(List<String> pairs, String option) {
        Map<String, String> parsed = new LinkedHashMap<>();
        for (String pair : pairs) {
            int equals = pair.indexOf('=');
            String key = pair.substring(0, Math.max(0, equals)).strip();
            if (key.isEmpty()) {
                throw new InvalidInputException(option + " takes a key, an = and what goes with the key.");
            }
            if (parsed.put(key, pair.substring(equals + 1)) != null) {
                throw new InvalidInputException(option + " sets " + quote(key) + " twice. Keep one.");
            }
        }
        return parsed;
    }
}
