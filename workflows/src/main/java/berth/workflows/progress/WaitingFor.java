package berth.workflows.progress;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** What holds something up. */
public enum WaitingFor {
    VOLUME,
    SLOT,
    CONTROLLER,
    NODE,
    PLUGIN,
    CREATION,
    @JsonEnumDefaultValue
    RETRY,
    EARLIER_CALL,
    WORKLOAD,
    OPERATOR
}
