package berth.localcsi.request;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;

/** The gRPC statuses with which the driver turns a request down. */
public final class Refusals {
    private Refusals() {}

    public static StatusRuntimeException invalid(String message) {
        return of(Status.INVALID_ARGUMENT, message);
    }

    public static StatusRuntimeException notFound(String message) {
        return of(Status.NOT_FOUND, message);
    }

    public static StatusRuntimeException alreadyExists(String message) {
        return of(Status.ALREADY_EXISTS, message);
    }

    public static StatusRuntimeException precondition(String message) {
        return of(Status.FAILED_PRECONDITION, message);
    }

    public static StatusRuntimeException outOfRange(String message) {
        return of(Status.OUT_OF_RANGE, message);
    }

    public static StatusRuntimeException aborted(String message) {
        return of(Status.ABORTED, message);
    }

    private static StatusRuntimeException of(Status status, String message) {
        return status.withDescription(message).asRuntimeException();
    }
}
