package berth.files.definition;

import static berth.model.text.InvalidInputException.quote;

import berth.model.text.InvalidInputException;
import berth.model.text.Suggestions;
import java.util.LinkedHashMap;
import java.util.Map;

/** The words that a setting may have in some dialect, and what berth calls each. */
public final class Vocabulary {
    public static final Vocabulary ACCESS_MODES = new Vocabulary()
            .same("single-node-writer")
            .same("single-node-reader-only")
            .same("single-node-single-writer")
            .same("single-node-multi-writer")
            .same("multi-node-reader-only")
            .same("multi-node-single-writer")
            .same("multi-node-multi-writer");
    // Older versions of `nomad volume init` wrote the short form.
    public static final Vocabulary NOMAD_ACCESS_MODES =
            ACCESS_MODES.copy().add("single-node-reader", "single-node-reader-only");
    public static final Vocabulary ACCESS_TYPES = new Vocabulary().same("mount").same("block");
    public static final Vocabulary NOMAD_ATTACHMENT_MODES =
            new Vocabulary().add("file-system", "mount").add("block-device", "block");
    public static final Vocabulary KUBERNETES_ACCESS_MODES = new Vocabulary()
            .add("ReadWriteOnce", "single-node-writer")
            .add("ReadWriteOncePod", "single-node-single-writer")
            .add("ReadOnlyMany", "multi-node-reader-only")
            .add("ReadWriteMany", "multi-node-multi-writer");
    public static final Vocabulary KUBERNETES_VOLUME_MODES =
            new Vocabulary().add("Filesystem", "mount").add("Block", "block");

    public static final Vocabulary KUBERNETES_OPERATORS = new Vocabulary()
            .same("In")
            .same("NotIn")
            .same("Exists")
            .same("DoesNotExist")
            .same("Gt")
            .same("Lt");

    private final Map<String, String> meanings = new LinkedHashMap<>();

    private Vocabulary() {}

    /** Ignores letter case, hyphens and underscores. Throws {@link InvalidInputException} about {@code field}. */
    public String parse(String word, String field) {
        return meanings.entrySet().stream()
                .filter(choice -> letters(choice.getKey()).equalsIgnoreCase(letters(word)))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        field + " " + quote(word) + " is not known. " + Suggestions.hint(word, meanings.keySet())));
    }

    private static String letters(String word) {
        return word.replace("-", "").replace("_", "");
    }

    private Vocabulary copy() {
        Vocabulary copy = new Vocabulary();
        copy.meanings.putAll(meanings);
        return copy;
    }

    private Vocabulary same(String word) {
        return add(word, word);
    }

    private Vocabulary add(String word, String meaning) {
        meanings.put(word, meaning);
        return this;
    }
}
