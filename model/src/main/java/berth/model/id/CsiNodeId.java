package berth.model.id;

import berth.model.text.Names;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** The driver's name for a host, as NodeGetInfo gave it. Never empty: to CSI that means every node. */
public record CsiNodeId(@JsonValue String value) implements Id {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public CsiNodeId {
        Names.requireOpaque(value, "CSI node ID");
    }

    @Override
    public String toString() {
        return value;
    }
}
