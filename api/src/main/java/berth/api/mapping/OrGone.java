package berth.api.mapping;

import berth.model.rest.common.GoneJson;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Optional;

/** The answer to a DELETE: the volume, attachment or snapshot as last seen or, if nothing is left to show, just its name. */
public record OrGone<T>(Optional<T> last, GoneJson gone) {

    @JsonValue
    public Object shown() {
        return last.isPresent() ? last.get() : gone;
    }
}
