package berth.api.resources;

import berth.model.text.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Query parameters that read {@code KEY=VALUE}. */
final class QueryPairs {
    private QueryPairs() {}

    static Map<String, String> parse(List<String> texts, String field) {
        Map<String, String> pairs = new TreeMap<>();
        for (String text : texts) {
            int equals = text.indexOf('=');
            if (equals < 1 || pairs.put(text.substring(0, equals), text.substring(equals + 1)) != null) {
                throw new InvalidInputException(field + " " + InvalidInputException.quote(text)
                        + " has no key of its own. Write it like " + field + "=KEY=VALUE, each key once.");
            }
        }
        return pairs;
    }
}
