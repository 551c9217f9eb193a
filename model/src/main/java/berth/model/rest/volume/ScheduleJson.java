package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A schedule of snapshots as the API answers it. A PUT of this changes nothing. */
public record ScheduleJson(
        String name,
        Map<String, String> selector,
        @Nullable String every,
        @Nullable String cron,
        @Nullable String timeZone,
        int keep,
        @Nullable Map<String, String> parameters,

        @JsonPropertyDescription("How many volumes its last run selected.")
        int volumes,

        @Nullable Instant lastRunAt,
        @Nullable Instant nextRunAt,

        @JsonPropertyDescription("What failed in the last run. Absent if nothing did.") @Nullable
        String lastError,

        @JsonPropertyDescription("Why a change of it is unfinished, or why it is late.") @Nullable
        String reason,

        String traceUrl) {}
