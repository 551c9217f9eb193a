package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of a PUT of a snapshot. The answer's other fields are ignored, so an answer can be sent back. */
@JsonIgnoreProperties({
    "name",
    "schedule",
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
        @JsonPropertyDescription("The volume to take it of. The fields for registering are then ignored.") @Nullable
        String volume,

        @JsonPropertyDescription("For CreateSnapshot.") @Nullable
        Map<String, String> parameters,

        @JsonPropertyDescription("To register a snapshot that exists.") @Nullable
        String plugin,

        @JsonPropertyDescription("The driver's ID of a snapshot to register.") @Nullable
        String externalId,

        @JsonPropertyDescription("Where a snapshot to register lives, if its plugin is node-local.") @Nullable
        String node,

        @JsonPropertyDescription("The folder with the secrets of a snapshot to register.") @Nullable
        String secretsRef) {
    public static SnapshotBody of(String volume, @Nullable Map<String, String> parameters) {
        return new SnapshotBody(volume, parameters, null, null, null, null);
    }
}
