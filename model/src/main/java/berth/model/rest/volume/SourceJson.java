package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** What a volume starts as a copy of, in requests and answers. Exactly one field is present. */
public record SourceJson(
        @Nullable String snapshot,
        @Nullable String volume,

        @JsonPropertyDescription("The driver's ID of a snapshot.") @Nullable
        String externalSnapshot,

        @JsonPropertyDescription("The driver's ID of a volume.") @Nullable
        String externalVolume) {}
