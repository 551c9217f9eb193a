package berth.model.id;

import berth.model.text.Names;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** The name of a class of volumes. */
public record ClassName(@JsonValue String value) implements Id {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ClassName {
        Names.require(value, "class");
    }

    @Override
    public String toString() {
        return value;
    }
}
