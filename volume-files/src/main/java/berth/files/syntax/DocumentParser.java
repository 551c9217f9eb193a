package berth.files.syntax;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Turns a file into trees. The syntax is detected from the content, since standard input has no file name. */
public final class DocumentParser {
    private static final Pattern HCL_START =
            Pattern.compile("(\"[^\"]*+\"|\\w[\\w.-]*+)\\h*+(=|\\{|\"|\\w++\\h*+\\{|$)");
    private static final Pattern MISPLACED_NO_BREAK_SPACE = Pattern.compile("(?m)(^ *+-?|:)\\u00A0");

    private DocumentParser() {}

    public static List<SyntaxNode> read(String file, InputStream in, WarningLog warnings) throws IOException {
        String text = decode(file, in);
        try {
            return parse(file, text, warnings);
        } catch (VolumeFileException e) {
            // Most templates are not even well-formed, and "unexpected {" would hide the cause.
            throw Placeholders.firstIn(file, text).orElse(e);
        }
    }

    private static List<SyntaxNode> parse(String file, String text, WarningLog warnings) {
        String start = firstStatement(text);
        if (start.startsWith("```")) {
            throw placeOf(file, text, text.indexOf("```")).error("This is a Markdown code fence. Remove both fences.");
        }
        if (HCL_START.matcher(start).lookingAt()) {
            return List.of(HclParser.parse(file, text, warnings));
        }
        try {
            return start.startsWith("{") || start.startsWith("[")
                    ? jsonOrFlowYaml(file, text)
                    : YamlTreeParser.parse(file, text);
        } catch (VolumeFileException e) {
            Matcher space = MISPLACED_NO_BREAK_SPACE.matcher(text);
            throw space.find()
                    ? placeOf(file, text, space.start())
                            .error("This line has a no-break space, as text from a web page may. Use a plain one.")
                    : e;
        }
    }

    static SourceLine placeOf(String file, String text, int offset) {
        return new SourceLine(
                file,
                1 + (int) text.chars().limit(offset).filter(c -> c == '\n').count());
    }

    private static List<SyntaxNode> jsonOrFlowYaml(String file, String text) {
        try {
            return JsonTreeParser.parse(file, text);
        } catch (VolumeFileException notJson) {
            if (file.toLowerCase(Locale.ROOT).endsWith(".json")) {
                throw notJson;
            }
            try {
                return YamlTreeParser.parse(file, text);
            } catch (VolumeFileException notYaml) {
                throw notJson;
            }
        }
    }

    /** The rest of the first line that has more than comments, in any of the three syntaxes. */
    private static String firstStatement(String text) {
        int at = 0;
        while (at < text.length()) {
            if (HclScanner.isSpace(text.charAt(at))) {
                at++;
            } else if (text.startsWith("#", at) || text.startsWith("//", at)) {
                at = after(text, "\n", at);
            } else if (text.startsWith("/*", at)) {
                at = after(text, "*/", at + 2);
            } else {
                break;
            }
        }
        return text.substring(at, after(text, "\n", at)).strip();
    }

    private static int after(String text, String end, int from) {
        int found = text.indexOf(end, from);
        return found < 0 ? text.length() : found + end.length();
    }

    private static String decode(String file, InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(FileLimits.FILE_BYTES + 1);
        if (bytes.length > FileLimits.FILE_BYTES) {
            throw new VolumeFileException(file + ": The file is over " + FileLimits.FILE_MIB + " MiB. Split it.");
        }
        StringWriter decoded = new StringWriter();
        try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
            reader.transferTo(decoded);
        } catch (CharacterCodingException e) {
            throw notText(file);
        }
        // Files that were joined with cat have a byte order mark at each seam.
        String text =
                decoded.toString().replace("\r\n", "\n").replace('\r', '\n').replace("\n\uFEFF", "\n");
        if (text.indexOf(0) >= 0) {
            throw notText(file);
        }
        return text;
    }

    private static VolumeFileException notText(String file) {
        return new VolumeFileException(
                file + ": The file's encoding is not UTF-8, nor UTF-16 with a byte order mark. Save it as UTF-8.");
    }
}
