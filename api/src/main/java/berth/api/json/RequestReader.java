package berth.api.json;

import berth.model.text.InvalidInputException;
import berth.model.text.Suggestions;
import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a body into a request record, strictly: a field is required unless it is {@code @Nullable}, nothing is
 * coerced, and nothing unknown is passed over. Every mistake is an {@link InvalidInputException} that gives the
 * field's whole path, and that quotes no free text, which might be a secret.
 */
public final class RequestReader {
    private static final int LONGEST_SHOWN_KEY = 64;

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Field.allOf(type);
        }
    };

    private RequestReader() {}

    public static <T> T read(byte[] body, Class<T> type) {
        return type.cast(record(JsonSyntax.parse(body), type, ""));
    }

    /** Whether a body says nothing: some clients send {@code {}} or {@code null} when they have none. */
    public static boolean isBlank(byte[] body) {
        JsonNode tree = JsonSyntax.parse(body);
        return tree.isNull() || (tree.isObject() && tree.isEmpty());
    }

    private static Object value(JsonNode node, Type type, String path) {
        Class<?> raw = Field.rawOf(type);
        if (raw == Boolean.class) {
            require(node.isBoolean(), node, path, "true or false");
            return node.booleanValue();
        } else if (raw == Size.class && node.isNumber()) {
            return bytes(node.decimalValue(), path);
        } else if (Scalars.includes(raw)) {
            require(node.isTextual(), node, path, raw == Duration.class ? "text such as \"30s\"" : "text in quotes");
            return Scalars.parse(node.textValue(), raw, path);
        } else if (raw == List.class) {
            return list(node, Field.contentOf(type), path);
        } else if (Map.class.isAssignableFrom(raw)) {
            return map(node, Field.contentOf(type), path);
        }
        return record(node, raw, path);
    }

    private static Object record(JsonNode node, Class<?> type, String path) {
        require(node.isObject(), node, path.isEmpty() ? "The body" : path, "an object in braces");
        String prefix = path.isEmpty() ? "" : path + ".";
        node.fieldNames().forEachRemaining(name -> requireKnown(name, type, prefix));
        return Scalars.construct(
                type,
                FIELDS.get(type).stream()
                        .map(field -> member(node.get(field.name()), field, prefix + field.name()))
                        .toArray());
    }

    private static @Nullable Object member(@Nullable JsonNode node, Field field, String path) {
        if (node != null && !node.isNull()) {
            return value(node, field.type(), path);
        }
        if (field.required()) {
            throw new InvalidInputException(path + " is missing. Add it to the JSON body.");
        }
        return null;
    }

    private static void requireKnown(String name, Class<?> type, String prefix) {
        List<String> known = namesOf(type);
        AnsweredWith answer = type.getAnnotation(AnsweredWith.class);
        if (!known.contains(name) && (answer == null || !namesOf(answer.value()).contains(name))) {
            throw new InvalidInputException("There is no field " + InvalidInputException.quote(prefix + name) + ". "
                    + Suggestions.hint(name, known));
        }
    }

    private static List<String> namesOf(Class<?> type) {
        return FIELDS.get(type).stream().map(Field::name).toList();
    }

    private static List<Object> list(JsonNode node, Type itemType, String path) {
        require(node.isArray(), node, path, "a list in square brackets");
        List<Object> items = new ArrayList<>();
        node.forEach(item -> items.add(value(item, itemType, path + "[" + items.size() + "]")));
        return items;
    }

    private static SortedMap<String, Object> map(JsonNode node, Type valueType, String path) {
        require(node.isObject(), node, path, "an object in braces");
        SortedMap<String, Object> entries = new TreeMap<>();
        for (Map.Entry<String, JsonNode> entry : node.properties()) {
            String key = (String) Scalars.parse(entry.getKey(), String.class, "A key of " + path);
            boolean showsAsItIs = key.length() <= LONGEST_SHOWN_KEY && key.matches("[\\w./-]+");
            String shown = showsAsItIs ? key : InvalidInputException.quote(key);
            entries.put(key, value(entry.getValue(), valueType, path + "." + shown));
        }
        return entries;
    }

    private static Size bytes(BigDecimal number, String path) {
        // Compared before it is converted: 1e999999999 is short to write and very long to spell out.
        if (number.signum() < 0
                || number.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0
                || number.stripTrailingZeros().scale() > 0) {
            throw new InvalidInputException(
                    path + " is not a whole number of bytes below 8EiB. Write it like 1048576 or \"1.5GiB\".");
        }
        return new Size(number.signum() == 0 ? 0 : number.longValue());
    }

    private static void require(boolean fits, JsonNode node, String path, String wanted) {
        if (!fits) {
            String found = switch (node.getNodeType()) {
                case OBJECT -> "an object";
                case ARRAY -> "a list";
                case STRING -> "text";
                case NUMBER -> "a number";
                default -> node.toString();
            };
            throw new InvalidInputException(path + " is " + found + ". Make it " + wanted + ".");
        }
    }
}
