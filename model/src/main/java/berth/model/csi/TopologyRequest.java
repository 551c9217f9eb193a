package berth.model.csi;

import berth.model.text.InvalidInputException;
import java.util.List;

/** Where a volume must be reachable from, and where it best would be. */
public record TopologyRequest(List<Segments> required, List<Segments> preferred) {
    public static final TopologyRequest NONE = new TopologyRequest(List.of(), List.of());

    public TopologyRequest {
        required = List.copyOf(required);
        preferred = List.copyOf(preferred);
        if (!required.isEmpty() && !required.containsAll(preferred)) {
            throw new InvalidInputException(
                    "topology.preferred has an entry that topology.required lacks. Add it there, or remove it.");
        }
    }
}
