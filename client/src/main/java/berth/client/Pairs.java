package berth.client;

import static berth.model.text.InvalidInputException.quote;

import berth.client.rest.Json;
import berth.model.text.InvalidInputException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The values of options that read {@code KEY=VALUE}. */
final class Pairs {
    private Pairs() {}

    /** A malformed pair is not quoted, as it may be a secret that was typed in the wrong place. */
    static ObjectNode parse(List<String> pairs, String option) {
        ObjectNode object = Json.object();
        for (String pair : pairs) {
            int equals = pair.indexOf('=');
            String key = pair.substring(0, Math.max(0, equals)).strip();
            if (key.isEmpty()) {
                throw new InvalidInputException(option + " takes a key, an = and what goes with the key.");
            }
            if (object.has(key)) {
                throw new InvalidInputException(option + " sets " + quote(key) + " twice. Keep one.");
            }
            object.put(key, pair.substring(equals + 1));
        }
        return object;
    }

    /** Sets these keys in the map {@code field} of {@code body}, and keeps its others. */
    static void merge(ObjectNode body, String field, ObjectNode pairs) {
        if (!pairs.isEmpty()) {
            section(body, field).setAll(pairs);
        }
    }

    static ObjectNode section(ObjectNode body, String field) {
        return body.get(field) instanceof ObjectNode section ? section : body.putObject(field);
    }
}
