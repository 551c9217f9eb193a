package berth.localcsi;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;

/** The gRPC statuses with which the driver turns a request down. */
final class Refusals {
    private Refusals() {}

    static StatusRuntimeException invalid(String message) {
        return of(Status.INVALID_ARGUMENT, message);
    }

    static StatusRuntimeException notFound(String message) {
        return of(Status.NOT_FOUND, message);
    }

    static StatusRuntimeException alreadyExists(String message) {
        return of(Status.ALREADY_EXISTS, message);
    }

    static StatusRuntimeException precondition(String message) {
        return of(Status.FAILED_PRECONDITION, message);
    }

    static StatusRuntimeException outOfRange(String message) {
        return of(Status.OUT_OF_RANGE, message);
    }

    static StatusRuntimeException aborted(String message) {
        return of(Status.ABORTED, message);
    }

    private static StatusRuntimeException of(Status status, String message) {
        return status.withDescription(message).asRuntimeException();
    }
}
