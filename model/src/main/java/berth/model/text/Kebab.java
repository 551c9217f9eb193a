package berth.model.text;

import java.util.List;
import java.util.Locale;

/** Enum constants as users see them: {@code SINGLE_NODE_WRITER} is {@code single-node-writer}. */
public final class Kebab {
    private Kebab() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Throws {@link InvalidInputException} about {@code field} if no constant has that name. */
    public static <E extends Enum<E>> E parse(Class<E> type, String text, String field) {
        String wanted = text.strip().toLowerCase(Locale.ROOT).replace('_', '-');
        List<E> constants = List.of(type.getEnumConstants());
        return constants.stream()
                .filter(constant -> of(constant).equals(wanted))
                .findFirst()
                .orElseThrow(() ->
                        new InvalidInputException(field + " " + InvalidInputException.quote(text) + " is not known. "
                                + Suggestions.hint(
                                        text, constants.stream().map(Kebab::of).toList())));
    }
}
