package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** The body of a PUT of an attachment. The answer's other fields are ignored, so an answer can be sent back. */
@JsonIgnoreProperties({
    "name",
    "uid",
    "queuedBehind",
    "waitingForUrl",
    "volume",
    "state",
    "since",
    "path",
    "condition",
    "restoredAt",
    "step",
    "attempts",
    "waitingFor",
    "reason",
    "lastError",
    "nextRetryAt",
    "warnings",
    "traceUrl"
})
public record AttachmentBody(
        String node,
        @Nullable Boolean readOnly,

        @JsonPropertyDescription("Releasing this owner, or its lease running out, detaches the attachment.") @Nullable
        String owner,

        @JsonPropertyDescription("Wait for the volume's holder to leave, instead of a 409.") @Nullable
        Boolean queue,

        @JsonPropertyDescription("How long to try before undoing the attach: 10m, or no limit when queued.") @Nullable
        String timeout,

        @JsonPropertyDescription("Picks among the volume's capabilities.") @Nullable
        String accessMode,

        @JsonPropertyDescription("Picks among the volume's capabilities.") @Nullable
        String accessType) {}
