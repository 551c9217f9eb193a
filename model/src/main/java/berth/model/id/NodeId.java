package berth.model.id;

import berth.model.text.Names;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** berth's name for a host. It never appears in a CSI call. */
public record NodeId(@JsonValue String value) implements Id {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public NodeId {
        Names.require(value, "node");
    }

    @Override
    public String toString() {
        return value;
    }
}
