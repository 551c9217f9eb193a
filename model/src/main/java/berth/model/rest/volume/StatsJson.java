package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** How full a volume is on one node. What the driver left out is absent. */
public record StatsJson(
        String node,
        @Nullable Long totalBytes,
        @Nullable Long usedBytes,
        @Nullable Long availableBytes,
        @Nullable Long totalInodes,
        @Nullable Long usedInodes,
        @Nullable Condition condition,

        @JsonPropertyDescription("Why this node gave no figures.") @Nullable
        String error) {

    public record Condition(boolean abnormal, String message) {}
}
