package berth.model.id;

import berth.model.text.Names;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** Whatever holds attachments and can be released as a whole, such as a job. */
public record OwnerName(@JsonValue String value) implements Id {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public OwnerName {
        Names.require(value, "owner");
    }

    @Override
    public String toString() {
        return value;
    }
}
