package berth.model.rest.common;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** The answer to a DELETE of a volume, an attachment, a snapshot or a class, when only its name is left to show. */
public record GoneJson(
        @JsonPropertyDescription("Of a volume.") @Nullable String id,

        @JsonPropertyDescription("Of an attachment, a snapshot or a class.") @Nullable
        String name,

        @JsonPropertyDescription("An attachment's volume.") @Nullable
        String volume,

        @JsonPropertyDescription("Either deleted or detached.")
        String state) {}
