package berth.api.answers;

import berth.model.csi.Segments;
import berth.model.csi.TopologyRequest;
import berth.model.text.InvalidInputException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a volume must be reachable from and where it best would be, in requests and answers. */
public record TopologyJson(
        @Nullable List<Map<String, String>> required,
        @Nullable List<Map<String, String>> preferred) {

    static @Nullable TopologyJson of(TopologyRequest wish) {
        return wish.equals(TopologyRequest.NONE)
                ? null
                : new TopologyJson(
                        wish.required().stream().map(Segments::values).toList(),
                        wish.preferred().stream().map(Segments::values).toList());
    }

    public TopologyRequest toWish() {
        return new TopologyRequest(places(required, "topology.required"), places(preferred, "topology.preferred"));
    }

    private static List<Segments> places(@Nullable List<Map<String, String>> entries, String field) {
        if (entries != null && entries.stream().anyMatch(Map::isEmpty)) {
            throw new InvalidInputException(field + " has an empty entry. Write each like {\"zone\": \"a\"}.");
        }
        return entries == null ? List.of() : entries.stream().map(Segments::new).toList();
    }
}
