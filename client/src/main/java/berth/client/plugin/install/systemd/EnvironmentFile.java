package berth.client.plugin.install.systemd;

import berth.model.text.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A driver's credentials, as lines of {@code KEY=VALUE}. No message quotes a line. */
public final class EnvironmentFile {
    private static final Pattern KEY = Pattern.compile("[A-Za-z_]\\w*");
    private static final Pattern LINE =
            Pattern.compile("(?:export\\s+)?(" + KEY + ")\\s*=\\s*([\"']?)(.*)\\2", Pattern.DOTALL);

    private EnvironmentFile() {}

    public static boolean isKey(String text) {
        return KEY.matcher(text).matches();
    }

    /** A value is taken as it stands, less one pair of quotes around it. */
    public static Map<String, String> parse(String file, String text) {
        Map<String, String> variables = new LinkedHashMap<>();
        List<String> lines = text.lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            Matcher line = LINE.matcher(lines.get(i));
            if (line.matches()) {
                variables.put(line.group(1), line.group(3));
            } else if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) {
                throw new InvalidInputException(
                        file + ":" + (i + 1) + ": This line is not KEY=VALUE. Give each variable one line.");
            }
        }
        return variables;
    }

    /** The text from which systemd reads exactly these values. */
    public static String format(Map<String, String> variables) {
        return variables.entrySet().stream()
                .map(each -> each.getKey() + "=\"" + each.getValue().replaceAll("[\"\\\\$`]", "\\\\$0") + "\"\n")
                .collect(Collectors.joining());
    }
}
