package berth.model.spec;

import berth.model.csi.Segments;
import berth.model.csi.TopologyRequest;
import berth.model.id.NodeId;
import java.util.List;
import java.util.stream.Stream;

/**
 * The node that a volume was made for.
 *
 * @param place that node's topology at the time; empty if its driver has none
 * @param nodeLocal the volume lives on that host, whatever its plugin's settings say later
 */
public record Locality(NodeId node, Segments place, boolean nodeLocal) {
    /** What CreateVolume is told. Required places that were asked for stand, since a volume may need several. */
    public TopologyRequest narrow(TopologyRequest asked) {
        if (place.values().isEmpty()) {
            return asked;
        }
        List<Segments> required = asked.required().isEmpty() ? List.of(place) : asked.required();
        return new TopologyRequest(
                required,
                Stream.concat(
                                required.stream().filter(each -> each.contains(place)),
                                asked.preferred().stream().filter(required::contains))
                        .distinct()
                        .toList());
    }

    /** An empty topology, the node's or the volume's, rules nothing out. */
    public boolean isWithin(List<Segments> reach) {
        return place.values().isEmpty() || reach.isEmpty() || reach.stream().anyMatch(each -> each.contains(place));
    }
}
