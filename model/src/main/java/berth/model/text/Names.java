package berth.model.text;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** The one rule for names. They become paths and workflow IDs, so none has a slash or starts with a dot. */
public final class Names {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._\\[\\]-]{0,127}");
    private static final int HASH_LENGTH = 12;
    public static final int LONGEST_OPAQUE_ID = 4096;
    // Within the limits of the drivers that have one, with room for the suffix.
    private static final int LONGEST_STEM = 40;

    private Names() {}

    public static boolean isValid(String value) {
        return NAME.matcher(value).matches();
    }

    /** Returns {@code value}, or throws {@link InvalidInputException} about {@code field}. */
    public static String require(String value, String field) {
        if (!isValid(value)) {
            throw new InvalidInputException(field + " " + InvalidInputException.quote(value)
                    + " is not a valid name. Use 1 to 128 letters, digits, dots, underscores, hyphens and square"
                    + " brackets, starting with a letter or digit.");
        }
        return value;
    }

    /** Like {@link #require}, for an ID that a driver chose. CSI allows 128 bytes; real drivers use more. */
    public static String requireOpaque(String value, String field) {
        if (value.isBlank() || value.length() > LONGEST_OPAQUE_ID) {
            throw new InvalidInputException(
                    field + " must have 1 to " + LONGEST_OPAQUE_ID + " characters. Use the ID that the driver gave.");
        }
        return value;
    }

    /** Cuts a name to {@code length}, keeping it distinct. No valid name has the tilde that marks the cut. */
    public static String shorten(String name, int length) {
        if (name.length() <= length) {
            return name;
        }
        return name.substring(0, length - HASH_LENGTH - 1) + "~" + sha256(name).substring(0, HASH_LENGTH);
    }

    /** A name to create something under: lower case letters, digits and hyphens, which every driver accepts. */
    public static String forDriver(String name, String uid) {
        String stem = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        return stem.substring(0, Math.min(stem.length(), LONGEST_STEM)) + "-"
                + sha256(uid).substring(0, HASH_LENGTH);
    }

    public static String sha256(String text) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(digest);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
