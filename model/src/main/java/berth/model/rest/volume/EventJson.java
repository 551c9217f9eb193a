package berth.model.rest.volume;

import berth.model.rest.common.CallErrorJson;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One entry of a volume's timeline. */
public record EventJson(
        Instant at,

        @JsonPropertyDescription("A sentence, or the name of a CSI call.")
        String what,

        @Nullable String node,
        @Nullable Long durationMs,
        @Nullable CallErrorJson error,
        @JsonPropertyDescription("Who asked.") @Nullable String by) {}
