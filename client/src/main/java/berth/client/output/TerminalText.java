package berth.client.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes text from drivers, files and users safe for a terminal or a shell. */
public final class TerminalText {
    private TerminalText() {}

    /** One line, with nothing in it that could move the cursor, recolour the screen or reorder what is shown. */
    public static String printable(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        text.codePoints().forEach(c -> shown.appendCodePoint(substitute(c)));
        return shown.toString();
    }

    /** Quotes a word for a POSIX shell, if it needs that. */
    public static String shellWord(String word) {
        return word.matches("[A-Za-z0-9._:/=@,+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private static int substitute(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL -> c == '\n' || c == '\r' || c == '\t' ? ' ' : '?';
            case Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> ' ';
            case Character.FORMAT, Character.SURROGATE -> '?';
            default -> c;
        };
    }

    /** System.console() is null once any one stream is captured, as in path=$(berth attach ...). */
    public static boolean isTerminal(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return (device.startsWith("/dev/pts/") || device.startsWith("/dev/tty"))
                    && !"dumb".equals(System.getenv("TERM"));
        } catch (IOException e) {
            return false;
        }
    }
}
