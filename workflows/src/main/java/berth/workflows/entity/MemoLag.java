package berth.workflows.entity;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/**
 * When an entity's memo may be older than its history. Each write of a memo is also one to the visibility store, and
 * holds the whole state.
 */
public enum MemoLag {
    NEVER,
    /** While a step runs, so that no such write comes between a request and its calls. */
    WHILE_BUSY,
    /** For a large state, whose changes then share one write. */
    @JsonEnumDefaultValue
    ALWAYS;

    private static final int MANY_ITEMS = 32;

    /** This, unless the state has so many items that it is large. */
    public MemoLag unlessLarge(int items) {
        return items > MANY_ITEMS ? ALWAYS : this;
    }

    public boolean allows(boolean busy) {
        return this == ALWAYS || (this == WHILE_BUSY && busy);
    }
}
