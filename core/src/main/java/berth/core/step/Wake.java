package berth.core.step;

import org.jspecify.annotations.Nullable;

/** News that cuts a wait short. */
public enum Wake {
    /** A worker or plugin is back. Parked calls stay parked. */
    RETURNED,
    /** The plugin restarted, the secrets changed or an operator asked. Parked calls are tried too. */
    RENEWED;

    public Wake or(@Nullable Wake other) {
        return other == RENEWED ? other : this;
    }
}
