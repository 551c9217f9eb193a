package berth.model.id;

import berth.model.text.Names;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** berth's name for a volume. It appears in paths and never in a CSI call. */
public record VolumeId(@JsonValue String value) implements Id {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public VolumeId {
        Names.require(value, "volume ID");
    }

    @Override
    public String toString() {
        return value;
    }
}
