package berth.model.id;

import berth.model.text.Names;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** The driver's name for a snapshot. */
public record ExternalSnapshotId(@JsonValue String value) implements Id {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ExternalSnapshotId {
        Names.requireOpaque(value, "source.externalSnapshot");
    }

    @Override
    public String toString() {
        return value;
    }
}
