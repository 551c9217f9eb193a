package berth.model.text;

/** A mistake in what a user wrote. The message names the field and the remedy, and is fit to show as it is. */
public final class InvalidInputException extends IllegalArgumentException {
    private static final int LONGEST_QUOTE = 80;

    public InvalidInputException(String message) {
        super(message);
    }

    /** Quotes a user's value for a message: on one line, and short. */
    public static String quote(String value) {
        String shown = value.length() > LONGEST_QUOTE ? value.substring(0, LONGEST_QUOTE) + "..." : value;
        return '"' + shown.replaceAll("\\p{Cc}", "?") + '"';
    }
}
