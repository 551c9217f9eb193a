package berth.workflows.entity;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;

/** The rules that an entity follows: every {@link Change} up to a revision. */
public record Rules(@JsonValue int revision) {
    /** Those of state that names no revision. */
    public static final Rules FIRST = new Rules(0);

    public static final Rules LATEST = new Rules(
            Arrays.stream(Change.values()).mapToInt(Change::revision).max().orElseThrow());

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Rules {}

    public boolean has(Change change) {
        return revision >= change.revision();
    }
}
