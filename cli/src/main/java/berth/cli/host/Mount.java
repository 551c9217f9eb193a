package berth.cli.host;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line of the kernel's mount table.  */
public record Mount(Path point) {
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");
    private static final Charset NATIVE = Charset.forName(System.getProperty("native.encoding", "UTF-8"));
    private static final int POINT_FIELD = 4;

    public static List<Mount> table() throws IOException {
        return parse(new String(Files.readAllBytes(Path.of("/proc/self/mountinfo")), StandardCharsets.UTF_8));
    }

    public static List<Mount> parse(String mountinfo) {
        return mountinfo.lines().map(Mount::parseLine).toList();
    }

    private static Mount parseLine(String line) {
        List<String> fields = List.of(line.split(" "));
        String point = ESCAPE.matcher(fields.get(POINT_FIELD))
                .replaceAll(octal -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8))));

        // Path.of throws on characters that the locale cannot encode, so those are replaced first.
        return new Mount(Path.of(new String(point.getBytes(NATIVE), NATIVE)));
    }
}
