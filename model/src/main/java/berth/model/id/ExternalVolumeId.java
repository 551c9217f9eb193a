package berth.model.id;

import berth.model.text.Names;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** The driver's name for a volume. */
public record ExternalVolumeId(@JsonValue String value) implements Id {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ExternalVolumeId {
        Names.requireOpaque(value, "externalId");
    }

    @Override
    public String toString() {
        return value;
    }
}
