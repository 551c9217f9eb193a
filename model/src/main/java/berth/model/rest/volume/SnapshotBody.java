package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of a PUT of a snapshot. The answer's other fields are ignored, so an answer can be sent back. */
@JsonIgnoreProperties({
    "name",
    "plugin",
    "node",
    "externalId",
    "state",
    "sizeBytes",
    "createdAt",
    "step",
    "attempts",
    "waitingFor",
    "reason",
    "lastError",
    "nextRetryAt",
    "traceUrl"
})
public record SnapshotBody(
        String volume,

        @JsonPropertyDescription("For CreateSnapshot.") @Nullable
        Map<String, String> parameters) {}
