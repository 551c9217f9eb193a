package berth.model.rest.volume;

import berth.model.rest.common.CallErrorJson;
import berth.model.rest.common.ProgressJson;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A snapshot as the API answers it. Its states are those of a {@link VolumeJson}. */
public record SnapshotJson(
        String name,

        @JsonPropertyDescription("Empty if it was registered.")
        String volume,

        @JsonPropertyDescription("The schedule that took it.") @Nullable
        String schedule,

        String plugin,

        @JsonPropertyDescription("Where it lives, if its volume is node-local.") @Nullable
        String node,

        @Nullable String externalId,
        String state,
        @Nullable Long sizeBytes,
        @Nullable Instant createdAt,
        @Nullable String step,
        @Nullable Integer attempts,
        @Nullable String waitingFor,
        @Nullable String reason,
        @Nullable CallErrorJson lastError,
        @Nullable Instant nextRetryAt,
        String traceUrl)
        implements ProgressJson {}
