package berth.model.id;

import berth.model.text.Names;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** The name of a schedule of snapshots. */
public record ScheduleName(@JsonValue String value) implements Id {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ScheduleName {
        Names.require(value, "schedule");
    }

    @Override
    public String toString() {
        return value;
    }
}
