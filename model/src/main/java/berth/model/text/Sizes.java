package berth.model.text;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as people write them: {@code 1048576}, {@code 10GiB}, {@code 10Gi}, {@code 1.5 TB}. */
public final class Sizes {
    private static final String PREFIXES = "kmgtpe";
    private static final Pattern SIZE = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?)\\s*(?:([kmgtpe])(i)?)?b?");

    private Sizes() {}

    /** Bytes, rounded up. Throws {@link InvalidInputException} about {@code field} if the text is no size. */
    public static long parse(String text, String field) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (size.matches()) {
            int power = size.group(2) == null ? 0 : PREFIXES.indexOf(size.group(2)) + 1;
            BigDecimal unit =
                    BigDecimal.valueOf(size.group(3) == null ? 1000 : 1024).pow(power);
            BigDecimal bytes = new BigDecimal(size.group(1)).multiply(unit).setScale(0, RoundingMode.CEILING);
            if (bytes.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) <= 0) {
                return bytes.longValue();
            }
        }
        throw new InvalidInputException(field + " " + InvalidInputException.quote(text)
                + " is not a size below 8EiB. Write it like 1048576, 100MB or 10GiB.");
    }

    /** For people: binary units, to one decimal. */
    public static String format(long bytes) {
        int power = 0;
        // Judged after rounding, or a size just under 1GiB would read 1024MiB.
        while (bytes / Math.pow(1024, power) >= 1023.95) {
            power++;
        }
        BigDecimal value = BigDecimal.valueOf(bytes)
                .divide(BigDecimal.valueOf(1024).pow(power), 1, RoundingMode.HALF_UP)
                .stripTrailingZeros();
        return value.toPlainString() + (power == 0 ? "B" : Character.toUpperCase(PREFIXES.charAt(power - 1)) + "iB");
    }
}
