package berth.model.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them: {@code 500ms}, {@code 30s}, {@code 1.5m}, {@code 1h30m}, {@code 7d}. */
public final class Durations {
    private static final Pattern PART = Pattern.compile("\\G\\s*(\\d{1,12}(?:\\.\\d{1,6})?)\\s*(ms|s|m|h|d)");
    private static final Duration LONGEST = Duration.ofDays(3650);

    private Durations() {}

    /** Throws {@link InvalidInputException} about {@code field} if the text is no duration, or over ten years. */
    public static Duration parse(String text, String field) {
        String plain = text.strip().toLowerCase(Locale.ROOT);
        if (plain.equals("0")) {
            return Duration.ZERO;
        }
        BigDecimal millis = BigDecimal.ZERO;
        int end = 0;
        for (Matcher part = PART.matcher(plain); part.find(); end = part.end()) {
            millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(millisIn(part.group(2)))));
        }
        if (end == 0 || end < plain.length() || millis.compareTo(BigDecimal.valueOf(LONGEST.toMillis())) > 0) {
            throw new InvalidInputException(field + " " + InvalidInputException.quote(text)
                    + " is not a duration of up to ten years. Write it like 500ms, 30s, 5m or 1h.");
        }
        return Duration.ofMillis(millis.longValue());
    }

    /** The largest unit that shows the duration exactly, so that {@link #parse} reads it back. */
    public static String format(Duration duration) {
        long millis = duration.toMillis();
        for (String unit : new String[] {"h", "m", "s"}) {
            if (millis != 0 && millis % millisIn(unit) == 0) {
                return millis / millisIn(unit) + unit;
            }
        }
        return millis == 0 ? "0s" : millis + "ms";
    }

    private static long millisIn(String unit) {
        return switch (unit) {
            case "ms" -> 1;
            case "s" -> 1_000;
            case "m" -> 60_000;
            case "h" -> 3_600_000;
            default -> 86_400_000;
        };
    }
}
