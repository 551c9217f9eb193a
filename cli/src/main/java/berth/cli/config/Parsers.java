package berth.cli.config;

import berth.cli.logging.LogFormat;
import berth.cli.logging.LogLevel;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import berth.model.text.Suggestions;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The kinds of value that server flags take. */
public final class Parsers {
    /** Linux has 108 bytes for a socket's path, the last of them a NUL. */
    public static final int LONGEST_SOCKET_PATH = 107;

    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|'[^']*'");
    private static final Pattern WORD = Pattern.compile("(?:" + QUOTED + "|[^\\s\"']++)++");

    private Parsers() {}

    public static final class Name implements ValueParser<String> {
        @Override
        public String parse(String text, String field) {
            return Names.require(text, field);
        }
    }

    public static final class PositiveDuration implements ValueParser<Duration> {
        @Override
        public Duration parse(String text, String field) {
            Duration duration = Durations.parse(text, field);
            if (duration.isZero()) {
                throw refusal(field, text, "is no time at all. Write it like 500ms, 30s, 5m or 1h.");
            }
            return duration;
        }
    }

    /** {@code unix:///path} or a bare path. */
    public static final class Socket implements ValueParser<Path> {
        @Override
        public Path parse(String text, String field) {
            String path = text.strip().replaceFirst("(?i)^unix:(//)?", "");
            if (path.isEmpty() || path.contains("://") || path.contains("\0")) {
                throw refusal(field, text, "is not a unix socket. Write it like unix:///run/csi/csi.sock.");
            }
            Path socket = Path.of(path).toAbsolutePath();
            if (socket.toString().getBytes(StandardCharsets.UTF_8).length > LONGEST_SOCKET_PATH) {
                throw refusal(field, text, "is over the 107 bytes that a socket's path may have. Use a shorter one.");
            }
            return socket;
        }
    }

    public static final class WebUrl implements ValueParser<URI> {
        @Override
        public URI parse(String text, String field) {
            String remedy = "is not a web address. Write it like https://temporal.example.com.";
            try {
                URI url = new URI(text.strip().replaceFirst("/+$", ""));
                if (url.getRawAuthority() == null
                        || !String.valueOf(url.getScheme()).matches("(?i)https?")) {
                    throw refusal(field, text, remedy);
                }
                return url;
            } catch (URISyntaxException e) {
                throw refusal(field, text, remedy);
            }
        }
    }

    public static final class Format implements ValueParser<LogFormat> {
        @Override
        public LogFormat parse(String text, String field) {
            return choice(LogFormat.values(), text, field);
        }
    }

    public static final class Level implements ValueParser<LogLevel> {
        @Override
        public LogLevel parse(String text, String field) {
            return choice(LogLevel.values(), text, field);
        }
    }

    /** Splits at spaces outside quotes. Nothing else means anything, since no shell runs it. */
    public static List<String> words(String text, String field) {
        List<String> words = WORD.matcher(text)
                .results()
                .map(word -> QUOTED.matcher(word.group())
                        .replaceAll(quoted -> Matcher.quoteReplacement(
                                quoted.group().substring(1, quoted.group().length() - 1))))
                .toList();
        if (words.isEmpty() || !WORD.matcher(text).replaceAll("").isBlank()) {
            throw refusal(
                    field, text, "is empty, or has a quote that is not closed. Write it like /etc/berth/fence --wait.");
        }
        return words;
    }

    public static <E extends Enum<E>> E choice(E[] choices, String text, String field) {
        List<String> names = Stream.of(choices)
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
        int index = names.indexOf(text.strip().toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw refusal(field, text, "is not known. " + Suggestions.hint(text, names));
        }
        return choices[index];
    }

    private static InvalidInputException refusal(String field, String text, String why) {
        return new InvalidInputException(field + " " + InvalidInputException.quote(text) + " " + why);
    }
}
