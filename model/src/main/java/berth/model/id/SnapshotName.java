package berth.model.id;

import berth.model.text.Names;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** berth's name for a snapshot. */
public record SnapshotName(@JsonValue String value) implements Id {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public SnapshotName {
        Names.require(value, "snapshot name");
    }

    @Override
    public String toString() {
        return value;
    }
}
