package berth.workflows.entity;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Text for the web UI, in which a driver's text stays text. */
public final class Markdown {
    private static final int MOST_ROWS = 20;

    private Markdown() {}

    /** The UI's panel is too narrow for a table. */
    public static String list(Stream<String> lines) {
        return lines.limit(MOST_ROWS).map(line -> "- " + text(line) + "\n").collect(Collectors.joining());
    }

    public static String text(@Nullable String text) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; text != null && i < text.length(); i++) {
            char c = text.charAt(i);
            if ("\\`*_[]<>|&!#~".indexOf(c) >= 0) {
                escaped.append('\\');
            }
            escaped.append(Character.isISOControl(c) ? ' ' : c);
        }
        return escaped.toString();
    }
}
