package berth.model.rest.cluster;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** The body of a PUT of an owner. The answer's other fields are ignored, so an answer can be sent back. */
@JsonIgnoreProperties({"name", "state", "expiresAt", "attachments", "reason", "traceUrl"})
public record OwnerBody(
        @JsonPropertyDescription("Starts or renews a lease, of 5s at least.") @Nullable
        String lease) {}
