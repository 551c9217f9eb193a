package berth.core.entity;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tables for the web UI, in which a driver's text stays text. */
public final class Markdown {
    private static final int MOST_ROWS = 20;

    private Markdown() {}

    public static String table(List<String> header, Stream<List<String>> rows) {
        return row(header) + "|---".repeat(header.size()) + "|\n"
                + rows.limit(MOST_ROWS).map(Markdown::row).collect(Collectors.joining());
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

    private static String row(List<String> cells) {
        return cells.stream().map(Markdown::text).collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
