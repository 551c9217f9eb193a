package berth.workflows.effect;

import org.jspecify.annotations.Nullable;

/** News that cuts a wait short. */
public enum RetryTrigger {
    /** A worker or plugin is back. Parked calls stay parked. */
    RETURNED,
    /** The plugin restarted, the secrets changed or an operator asked. Parked calls are tried too. */
    RENEWED;

    public RetryTrigger or(@Nullable RetryTrigger other) {
        return other == RENEWED ? other : this;
    }
}
