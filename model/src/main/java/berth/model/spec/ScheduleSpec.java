package berth.model.spec;

import berth.model.Ordered;
import berth.model.text.InvalidInputException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which volumes get a snapshot, when, and how many each keeps. It has either {@code every} or {@code cron}.
 *
 * @param selector the labels that a volume must have
 * @param parameters for CreateSnapshot
 */
public record ScheduleSpec(
        Map<String, String> selector,
        @Nullable Duration every,
        @Nullable String cron,
        @Nullable String timeZone,
        int keep,
        Map<String, String> parameters) {
    public static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(5);
    public static final int MOST_KEPT = 1000;

    public ScheduleSpec {
        selector = Ordered.copy(selector);
        parameters = Ordered.copy(parameters);
        if (selector.isEmpty()) {
            throw new InvalidInputException(
                    "selector is missing or empty. Name a label of the volumes, like {\"tier\": \"db\"}.");
        }
        if ((every == null) == (cron == null)) {
            throw new InvalidInputException("Give exactly one of every, like 1h, and cron, like \"30 2 * * *\".");
        }
        if (every != null && (every.compareTo(SHORTEST_INTERVAL) < 0 || every.toMillisPart() != 0)) {
            throw new InvalidInputException("every must be whole seconds, and at least 5s.");
        }
        if (timeZone != null && cron == null) {
            throw new InvalidInputException("timeZone is for cron. Leave it out, or give cron in the place of every.");
        }
        if (keep < 1 || keep > MOST_KEPT) {
            throw new InvalidInputException(
                    "keep is missing or out of range. Give a count from 1 to " + MOST_KEPT + ".");
        }
    }

    public boolean selects(Map<String, String> labels) {
        return labels.entrySet().containsAll(selector.entrySet());
    }
}
