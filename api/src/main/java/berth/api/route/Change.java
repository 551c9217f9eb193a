package berth.api.route;

import berth.core.text.Durations;
import berth.core.text.InvalidInputException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What comes with every change. A resource method takes it as a {@code @Context} parameter.
 *
 * @param patience the request's {@code ?wait=}
 * @param by the caller's name
 */
public record Change(Duration patience, String by) {
    public static final String WAIT = "wait";
    public static final Duration USUAL_WAIT = Duration.ofSeconds(30);
    public static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    static Change of(@Nullable String wait, String by) {
        Duration patience = wait == null ? USUAL_WAIT : Durations.parse(wait, WAIT);
        if (patience.compareTo(LONGEST_WAIT) > 0) {
            throw new InvalidInputException("wait is at most " + Durations.format(LONGEST_WAIT)
                    + ". To wait longer, repeat the request when it answers 202.");
        }
        return new Change(patience, by);
    }
}
