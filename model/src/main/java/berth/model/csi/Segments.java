package berth.model.csi;

import berth.model.Ordered;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Map;
import java.util.TreeMap;

/** A place in a driver's topology, such as a zone and a rack. Keys ignore case. */
public record Segments(@JsonValue Map<String, String> values) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Segments {
        values = Ordered.copy(values);
    }

    /** Whether a node at {@code place} is inside this one. */
    public boolean contains(Segments place) {
        Map<String, String> there = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        there.putAll(place.values);
        return values.entrySet().stream().allMatch(segment -> segment.getValue().equals(there.get(segment.getKey())));
    }

    @Override
    public String toString() {
        return values.toString();
    }
}
