package berth.model.csi;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** The gRPC status codes of a failed call. */
public enum Code {
    CANCELLED,
    @JsonEnumDefaultValue
    UNKNOWN,
    INVALID_ARGUMENT,
    DEADLINE_EXCEEDED,
    NOT_FOUND,
    ALREADY_EXISTS,
    PERMISSION_DENIED,
    RESOURCE_EXHAUSTED,
    FAILED_PRECONDITION,
    ABORTED,
    OUT_OF_RANGE,
    UNIMPLEMENTED,
    INTERNAL,
    UNAVAILABLE,
    DATA_LOSS,
    UNAUTHENTICATED
}
