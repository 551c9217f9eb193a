package berth.client.plugin.test;

import berth.model.text.Kebab;
import com.fasterxml.jackson.annotation.JsonValue;

/** The rows of the report, in the order in which they run. */
enum Check {
    CREATE,
    ATTACH,
    WRITE,
    DETACH,
    READ_ONLY,
    MOVE,
    GROW,
    SNAPSHOT,
    RESTORE,
    CLONE,
    DELETE;

    @JsonValue
    @Override
    public String toString() {
        return Kebab.of(this);
    }
}
