package berth.model.id;

import berth.model.text.Names;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** A set of nodes, plugins and volumes that share nothing with any other. */
public record ClusterId(@JsonValue String value) implements Id {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ClusterId {
        Names.require(value, "cluster");
    }

    @Override
    public String toString() {
        return value;
    }
}
