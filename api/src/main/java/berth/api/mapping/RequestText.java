package berth.api.mapping;

import berth.api.json.AnswerMapper;
import berth.api.json.BindingErrors;
import berth.model.text.InvalidInputException;
import berth.model.text.Suggestions;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks a request's free text, which is stored with its volume and copied into each of its calls. */
public final class RequestText {
    /** CSI allows 4 KiB in a map. Real drivers take more, such as a certificate among their secrets. */
    private static final int LARGEST_COLLECTION_BYTES = 16 * 1024;
    /** CSI's limit for a string. */
    private static final int LONGEST_WORD_BYTES = 128;

    private RequestText() {}

    /** No mount option can hold a NUL, and UTF-8 cannot encode half a surrogate pair. */
    static String plain(String text, String field) {
        if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
            throw new InvalidInputException(field + " has a NUL or half a surrogate pair in it. Send plain text.");
        }
        return text;
    }

    /** Absent reads as empty. */
    static String word(@Nullable String text, String field) {
        String word = text == null ? "" : plain(text, field);
        if (word.getBytes(StandardCharsets.UTF_8).length > LONGEST_WORD_BYTES) {
            throw new InvalidInputException(field + " is longer than " + LONGEST_WORD_BYTES + " bytes. Shorten it.");
        }
        if (word.chars().anyMatch(Character::isISOControl)) {
            throw new InvalidInputException(field + " has a control character in it. Remove it.");
        }
        return word;
    }

    /** Absent reads as empty. */
    public static Map<String, String> map(@Nullable Map<String, String> entries, String field) {
        if (entries == null) {
            return Map.of();
        }
        if (entries.containsKey("")) {
            throw new InvalidInputException(field + " has an empty key. Name it, or remove it.");
        }
        return small(plainEntries(entries, field), field);
    }

    static Map<String, String> plainEntries(Map<String, String> entries, String field) {
        entries.forEach((key, value) -> plain(value, BindingErrors.entryPath(field, plain(key, "A key of " + field))));
        return new TreeMap<>(entries);
    }

    /** For a map whose keys are fixed words. They may come in any letter case. */
    static Map<String, String> withKeysAmong(List<String> known, Map<String, String> entries, String field) {
        Map<String, String> spelt = new TreeMap<>();
        entries.forEach((key, value) -> {
            String word = known.stream()
                    .filter(key.strip()::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(() -> new InvalidInputException(field + " has the unknown key "
                            + InvalidInputException.quote(key) + ". " + Suggestions.hint(key, known)));
            if (spelt.put(word, value) != null) {
                throw new InvalidInputException(field + " has " + word + " twice. Keep one.");
            }
        });
        return spelt;
    }

    /** CSI allows only these characters in a secret's key. A key that breaks the rule may be a misplaced value. */
    static Map<String, String> secrets(Map<String, String> entries) {
        if (!entries.keySet().stream().allMatch(key -> key.matches("[A-Za-z0-9._-]+"))) {
            throw new InvalidInputException(
                    "A key of secrets is not valid. Use letters, digits, dots, underscores and hyphens.");
        }
        return map(entries, "secrets");
    }

    static <T> T small(T collection, String field) {
        if (AnswerMapper.write(collection).length > LARGEST_COLLECTION_BYTES) {
            throw new InvalidInputException(
                    field + " is larger than " + LARGEST_COLLECTION_BYTES / 1024 + " KiB of JSON. Put less in it.");
        }
        return collection;
    }
}
