package berth.cli.logging;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a line is written. */
public enum LogFormat {
    TEXT,
    JSON;

    private static final List<String> IDENTITY = List.of("cluster", "volume", "node");
    private static final Pattern CONTROLS = Pattern.compile("\\p{Cc}+");
    private static final JsonFactory JSON_FACTORY = new JsonFactory();
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);

    String render(LogLine line) {
        return this == TEXT ? text(line) : json(line);
    }

    private static String text(LogLine line) {
        StringBuilder text = new StringBuilder(TIME.format(line.time()));
        text.append(' ').append(line.level()).append(" ".repeat(6 - line.level().length()));
        for (String key : IDENTITY) {
            if (line.fields().containsKey(key)) {
                text.append(key).append('=').append(line.fields().get(key)).append(' ');
            }
        }
        // A driver's message must not pass for a line of berth's own, nor steer the terminal.
        String plain = CONTROLS.matcher(text.append(line.message())).replaceAll(" ");
        return line.error() == null
                ? plain
                : plain + "\n" + stackTrace(line.error()).indent(4).stripTrailing();
    }

    private static String json(LogLine line) {
        Map<String, @Nullable String> members = new LinkedHashMap<>();
        members.put("time", TIME.format(line.time()));
        members.put("level", line.level());
        members.put("logger", line.logger());
        IDENTITY.forEach(key -> members.put(key, line.fields().get(key)));
        members.put("message", line.message());
        if (line.error() != null) {
            members.put("stackTrace", stackTrace(line.error()));
        }
        line.fields().forEach(members::putIfAbsent);

        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON_FACTORY.createGenerator(text)) {
            json.writeStartObject();
            for (Map.Entry<String, @Nullable String> member : members.entrySet()) {
                json.writeStringField(member.getKey(), member.getValue());
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static String stackTrace(Throwable error) {
        StringWriter text = new StringWriter();
        error.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
