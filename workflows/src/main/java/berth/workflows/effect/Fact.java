package berth.workflows.effect;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** Whether something has been done to the storage. */
public enum Fact {
    NO,
    @JsonEnumDefaultValue
    MAYBE,
    YES
}
