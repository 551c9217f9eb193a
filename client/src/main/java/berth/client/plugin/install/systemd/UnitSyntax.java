package berth.client.plugin.install.systemd;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Quotes text for a unit file, so that systemd neither splits nor expands it. See systemd.syntax(7). */
final class UnitSyntax {
    private static final Pattern PLAIN = Pattern.compile("[\\w@+=:,./-]+");

    private UnitSyntax() {}

    /** The value of an {@code Exec} setting. Only there does systemd expand {@code $}. */
    static String command(List<String> words) {
        return words.stream().map(UnitSyntax::commandWord).collect(Collectors.joining(" "));
    }

    /** The same over several lines. */
    static String longCommand(List<List<String>> lines) {
        return lines.stream().map(UnitSyntax::command).collect(Collectors.joining(" \\\n  "));
    }

    static String word(String text) {
        if (PLAIN.matcher(text).matches()) {
            return text;
        }
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().forEach(c -> quoted.append(escape(c)));
        return quoted.append('"').toString();
    }

    private static String commandWord(String text) {
        return word(text.replace("$", "$$"));
    }

    private static String escape(int c) {
        return switch (c) {
            case '%' -> "%%";
            case '"', '\\' -> "\\" + Character.toString(c);
            default -> {
                int type = Character.getType(c);
                boolean unseen = type == Character.CONTROL
                        || type == Character.FORMAT
                        || type == Character.LINE_SEPARATOR
                        || type == Character.PARAGRAPH_SEPARATOR;
                yield unseen ? (c < 0x80 ? "\\x%02x" : "\\U%08x").formatted(c) : Character.toString(c);
            }
        };
    }
}
