package berth.model.secret;

import static java.util.Objects.requireNonNull;

import berth.model.problem.ProblemCode;
import berth.model.text.MountFlags;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;

/** A secret that only a holder of the secret key can read. */
public record Sealed(@JsonValue String text) {
    /** In a request: keep the stored value. */
    public static final Sealed MASKED = new Sealed(MountFlags.MASK);

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Sealed {
        requireNonNull(text);
    }

    public static void requireNoneMasked(List<Sealed> values) {
        if (values.contains(MASKED)) {
            throw ProblemCode.MALFORMED.refusal(
                    "secrets or mountFlags has the mask %s where no value is stored to keep. Give the value.",
                    MountFlags.MASK);
        }
    }
}
