package berth.model.id;

import berth.model.text.Names;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** The operator's name for a CSI driver. */
public record PluginName(@JsonValue String value) implements Id {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public PluginName {
        Names.require(value, "plugin");
    }

    @Override
    public String toString() {
        return value;
    }
}
