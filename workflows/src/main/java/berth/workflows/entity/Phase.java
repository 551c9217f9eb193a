package berth.workflows.entity;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** The life of a volume or a snapshot. */
public enum Phase {
    @JsonEnumDefaultValue
    CREATING,
    READY,
    DELETING,
    DELETED
}
