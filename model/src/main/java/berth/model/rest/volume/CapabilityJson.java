package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** One way to use a volume, in requests and answers. */
public record CapabilityJson(
        String accessMode,

        @JsonPropertyDescription("By default mount.") @Nullable
        String accessType) {}
