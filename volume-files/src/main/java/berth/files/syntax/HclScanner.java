package berth.files.syntax;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** The words, strings and heredocs of HCL. Lines end in a bare newline. */
final class HclScanner {
    static final int END = -1;

    private final String file;
    private final String text;
    private int at;
    private int line = 1;

    HclScanner(String file, String text) {
        this.file = file;
        this.text = text;
    }

    /** Includes the no-break space that comes with text copied from a web page. */
    static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    SourceLine place() {
        return new SourceLine(file, line);
    }

    /** Skips spaces and comments, and returns the next character without taking it. */
    int peek() {
        while (at < text.length()) {
            if (isSpace(text.charAt(at))) {
                next();
            } else if (text.startsWith("#", at) || text.startsWith("//", at)) {
                restOfLine();
            } else if (text.startsWith("/*", at)) {
                skipBlockComment();
            } else {
                return text.charAt(at);
            }
        }
        return END;
    }

    boolean take(String punctuation) {
        if (peek() == END || !text.startsWith(punctuation, at)) {
            return false;
        }
        at += punctuation.length();
        return true;
    }

    /** A bare key, number or keyword; empty if none starts here. */
    String word() {
        int start = at;
        while (at < text.length()
                && (Character.isLetterOrDigit(text.charAt(at)) || "_-.+".indexOf(text.charAt(at)) >= 0)) {
            at++;
        }
        return text.substring(start, at);
    }

    /** The rest of a string whose opening quote was taken. */
    String string() {
        SourceLine start = place();
        StringBuilder value = new StringBuilder();
        while (at < text.length() && text.charAt(at) != '\n') {
            char c = next();
            if (c == '"') {
                return value.toString();
            }
            value.appendCodePoint(c == '\\' && at < text.length() ? escaped() : c);
        }
        throw start.error("A string is not closed on its line. Add the missing quote.");
    }

    /** The rest of a heredoc whose {@code <<} was taken. */
    String heredoc() {
        SourceLine start = place();
        String opening = restOfLine().strip();
        boolean indented = opening.startsWith("-");
        String marker = indented ? opening.substring(1) : opening;
        List<String> lines = new ArrayList<>();
        while (!marker.isEmpty() && at < text.length()) {
            String content = restOfLine();
            if (content.strip().equals(marker)) {
                // As in Nomad, <<- removes the closing marker's indentation, if every line has it.
                String indent = indented ? content.substring(0, content.indexOf(marker)) : "";
                int cut = lines.stream().allMatch(each -> each.startsWith(indent)) ? indent.length() : 0;
                return lines.stream().map(each -> each.substring(cut) + "\n").collect(Collectors.joining());
            }
            lines.add(content);
        }
        throw start.error("A heredoc is not closed. End it with its marker on a line of its own.");
    }

    private int escaped() {
        char c = next();
        int simple = "\"\\ntrabfv".indexOf(c);
        if (simple >= 0) {
            return "\"\\\n\t\r\007\b\f\013".charAt(simple);
        }
        int digits = c == 'x' ? 2 : c == 'u' ? 4 : c == 'U' ? 8 : 0;
        String hex = text.substring(at, Math.min(text.length(), at + digits));
        if (digits == 0
                || hex.length() < digits
                || !hex.chars().allMatch(HexFormat::isHexDigit)
                || !Character.isValidCodePoint(HexFormat.fromHexDigits(hex))) {
            throw place().error("A backslash starts no known escape here. Write \\\\ for the backslash itself.");
        }
        at += digits;
        return HexFormat.fromHexDigits(hex);
    }

    private void skipBlockComment() {
        int end = text.indexOf("*/", at + 2);
        if (end < 0) {
            throw place().error("A comment is not closed. End it with */.");
        }
        while (at < end + 2) {
            next();
        }
    }

    private String restOfLine() {
        int start = at;
        while (at < text.length()) {
            if (next() == '\n') {
                return text.substring(start, at - 1);
            }
        }
        return text.substring(start);
    }

    private char next() {
        char c = text.charAt(at++);
        line += c == '\n' ? 1 : 0;
        return c;
    }
}
