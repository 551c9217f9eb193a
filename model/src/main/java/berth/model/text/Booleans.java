package berth.model.text;

import java.util.Locale;

/** True and false, as people write them in variables and configuration files. */
public final class Booleans {
    private Booleans() {}

    public static boolean parse(String text, String field) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default ->
                throw new InvalidInputException(
                        field + " " + InvalidInputException.quote(text) + " is neither true nor false.");
        };
    }
}
