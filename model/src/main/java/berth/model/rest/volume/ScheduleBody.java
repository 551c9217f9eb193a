package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of a PUT of a schedule. The answer's other fields are ignored, so an answer can be sent back. */
@JsonIgnoreProperties({"name", "volumes", "lastRunAt", "nextRunAt", "lastError", "reason", "traceUrl"})
public record ScheduleBody(
        @JsonPropertyDescription("The labels that a volume must have.")
        Map<String, String> selector,

        @JsonPropertyDescription("An interval of at least 5s, counted from midnight UTC of 1970-01-01.") @Nullable
        String every,

        @JsonPropertyDescription("Minute, hour, day of month, month and day of week, in the place of every.") @Nullable
        String cron,

        @JsonPropertyDescription("For cron, such as Europe/Berlin. UTC by default.") @Nullable
        String timeZone,

        @JsonPropertyDescription("How many ready snapshots each volume keeps, from 1 to 1000.")
        Integer keep,

        @JsonPropertyDescription("For CreateSnapshot.") @Nullable
        Map<String, String> parameters) {}
