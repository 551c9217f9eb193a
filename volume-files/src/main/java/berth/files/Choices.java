package berth.files;

import static berth.model.text.InvalidInputException.quote;

import berth.model.text.InvalidInputException;
import berth.model.text.Suggestions;
import java.util.LinkedHashMap;
import java.util.Map;

/** The words that a setting may have in some dialect, and what berth calls each. */
final class Choices {
    static final Choices ACCESS_MODES = new Choices()
            .same("single-node-writer")
            .same("single-node-reader-only")
            .same("single-node-single-writer")
            .same("single-node-multi-writer")
            .same("multi-node-reader-only")
            .same("multi-node-single-writer")
            .same("multi-node-multi-writer");
    // Older versions of `nomad volume init` wrote the short form.
    static final Choices NOMAD_ACCESS_MODES = ACCESS_MODES.copy().add("single-node-reader", "single-node-reader-only");
    static final Choices ACCESS_TYPES = new Choices().same("mount").same("block");
    static final Choices NOMAD_ATTACHMENT_MODES =
            new Choices().add("file-system", "mount").add("block-device", "block");
    static final Choices KUBERNETES_ACCESS_MODES = new Choices()
            .add("ReadWriteOnce", "single-node-writer")
            .add("ReadWriteOncePod", "single-node-single-writer")
            .add("ReadOnlyMany", "multi-node-reader-only")
            .add("ReadWriteMany", "multi-node-multi-writer");
    static final Choices KUBERNETES_VOLUME_MODES =
            new Choices().add("Filesystem", "mount").add("Block", "block");

    static final Choices KUBERNETES_OPERATORS = new Choices()
            .same("In")
            .same("NotIn")
            .same("Exists")
            .same("DoesNotExist")
            .same("Gt")
            .same("Lt");

    private final Map<String, String> meanings = new LinkedHashMap<>();

    private Choices() {}

    /** Ignores letter case, hyphens and underscores. Throws {@link InvalidInputException} about {@code field}. */
    String parse(String word, String field) {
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

    private Choices copy() {
        Choices copy = new Choices();
        copy.meanings.putAll(meanings);
        return copy;
    }

    private Choices same(String word) {
        return add(word, word);
    }

    private Choices add(String word, String meaning) {
        meanings.put(word, meaning);
        return this;
    }
}
