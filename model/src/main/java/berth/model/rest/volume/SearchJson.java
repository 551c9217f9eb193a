package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A page of the volumes that match a search, by ID. */
public record SearchJson(
        List<Match> items,
        @Nullable String next,
        @JsonPropertyDescription("On all pages.") int matches) {
    public record Match(
            String id,
            String plugin,
            String state,
            @Nullable Long capacityBytes,
            @Nullable Integer percentUsed,
            Map<String, String> labels,
            List<Use> attachments,

            @JsonPropertyDescription("It has a problem in the cluster's status.")
            boolean troubled) {}

    public record Use(String name, String node, String state) {}
}
