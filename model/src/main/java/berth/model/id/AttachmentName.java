package berth.model.id;

import berth.model.text.Names;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** One use of a volume, unique among that volume's attachments. */
public record AttachmentName(@JsonValue String value) implements Id {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public AttachmentName {
        Names.require(value, "attachment name");
    }

    @Override
    public String toString() {
        return value;
    }
}
