package berth.api.requests;

import berth.api.json.Json;
import berth.model.text.InvalidInputException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Bounds the free text of a request, which is stored with its volume and copied into each of its calls. */
final class Texts {
    /** CSI allows 4 KiB in a map. Real drivers take more, such as a certificate among their secrets. */
    private static final int LARGEST_COLLECTION_BYTES = 16 * 1024;

    /** CSI's limit for a string. */
    private static final int LONGEST_WORD_BYTES = 128;

    private Texts() {}

    /** Absent reads as empty. */
    static String word(@Nullable String text, String field) {
        if (text != null && bytes(text) > LONGEST_WORD_BYTES) {
            throw new InvalidInputException(field + " is longer than " + LONGEST_WORD_BYTES + " bytes. Shorten it.");
        }
        if (text != null && text.chars().anyMatch(Character::isISOControl)) {
            throw new InvalidInputException(field + " has a control character in it. Remove it.");
        }
        return text == null ? "" : text;
    }

    /** Absent reads as empty. */
    static Map<String, String> map(@Nullable Map<String, String> entries, String field) {
        if (entries == null) {
            return Map.of();
        }
        if (entries.containsKey("")) {
            throw new InvalidInputException(field + " has an empty key. Name it, or remove it.");
        }
        requireSmall(entries, field);
        return entries;
    }

    /** CSI allows only these characters in a secret's key. A key that breaks the rule may be a misplaced value. */
    static Map<String, String> secrets(Map<String, String> entries) {
        if (!entries.keySet().stream().allMatch(key -> key.matches("[A-Za-z0-9._-]+"))) {
            throw new InvalidInputException(
                    "A key of secrets is not valid. Use letters, digits, dots, underscores and hyphens.");
        }
        return map(entries, "secrets");
    }

    static void requireSmall(@Nullable Object collection, String field) {
        if (collection != null && Json.write(collection).length > LARGEST_COLLECTION_BYTES) {
            throw new InvalidInputException(
                    field + " is larger than " + LARGEST_COLLECTION_BYTES / 1024 + " KiB of JSON. Put less in it.");
        }
    }

    private static int bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }
}
