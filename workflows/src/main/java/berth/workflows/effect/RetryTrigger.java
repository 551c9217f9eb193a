package berth.workflows.effect;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import org.jspecify.annotations.Nullable;

/** An event that makes a waiting call due at once. */
public enum RetryTrigger {
    /** A worker or plugin is back. Parked calls stay parked. */
    @JsonEnumDefaultValue
    RETURNED,
    /** The plugin restarted, the secrets changed or an operator asked. Parked calls are tried too. */
    RENEWED;

    public RetryTrigger or(@Nullable RetryTrigger other) {
        return other == RENEWED ? other : this;
    }
}
