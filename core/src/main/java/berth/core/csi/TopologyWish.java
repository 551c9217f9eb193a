package berth.core.csi;

import berth.core.text.InvalidInputException;
import java.util.List;

/** Where a volume must be reachable from, and where it best would be. */
public record TopologyWish(List<Segments> required, List<Segments> preferred) {
    public static final TopologyWish NONE = new TopologyWish(List.of(), List.of());

    public TopologyWish {
        required = List.copyOf(required);
        preferred = List.copyOf(preferred);
        if (!required.isEmpty() && !required.containsAll(preferred)) {
            throw new InvalidInputException(
                    "topology.preferred has an entry that topology.required lacks. Add it there, or remove it.");
        }
    }
}
