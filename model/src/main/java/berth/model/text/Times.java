package berth.model.text;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Instants in sentences, and their order. */
public final class Times {
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Times() {}

    public static String format(Instant instant) {
        return CLOCK.format(instant);
    }

    public static Instant latest(@Nullable Instant one, Instant other) {
        return one != null && one.isAfter(other) ? one : other;
    }

    public static Optional<Instant> earliestAfter(Instant now, Stream<@Nullable Instant> instants) {
        return instants.filter(Objects::nonNull).filter(now::isBefore).min(Comparator.naturalOrder());
    }
}
