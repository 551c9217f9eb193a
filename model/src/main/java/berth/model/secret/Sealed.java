package berth.model.secret;

import static java.util.Objects.requireNonNull;

import berth.model.text.MountFlags;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** A secret that only a holder of the secret key can read. */
public record Sealed(@JsonValue String text) {
    /** In a request: keep the stored value. */
    public static final Sealed MASKED = new Sealed(MountFlags.MASK);

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Sealed {
        requireNonNull(text);
    }
}
