package berth.localcsi.request;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the outcome of a handler into a gRPC answer. */
public final class GrpcResponses {
    private static final Logger LOG = LoggerFactory.getLogger(GrpcResponses.class);

    private GrpcResponses() {}

    public interface Handler<T> {
        T handle() throws IOException;
    }

    public interface Task {
        void run() throws IOException;
    }

    /** For a call whose answer is always the same. */
    public static <T> void answer(StreamObserver<T> caller, T response, Task task) {
        answer(caller, () -> {
            task.run();
            return response;
        });
    }

    public static <T> void answer(StreamObserver<T> caller, Handler<T> handler) {
        T response;
        try {
            response = handler.handle();
        } catch (StatusRuntimeException refusal) {
            caller.onError(refusal);
            return;
        } catch (IOException e) {
            String message = describe(e);
            LOG.warn("A call failed: {}", message);
            Status status = message.contains("No space left") ? Status.RESOURCE_EXHAUSTED : Status.INTERNAL;
            caller.onError(status.withDescription(message).asRuntimeException());
            return;
        } catch (RuntimeException e) {
            LOG.error("A call failed", e);
            caller.onError(Status.INTERNAL.withDescription(e.toString()).asRuntimeException());
            return;
        }
        caller.onNext(response);
        caller.onCompleted();
    }

    /** The JDK puts the cause of the commonest file errors in the exception's type and not in its message. */
    public static String describe(IOException e) {
        if (e instanceof AccessDeniedException) {
            return e.getMessage() + ": permission denied";
        }
        if (e instanceof NoSuchFileException) {
            return e.getMessage() + ": no such file or directory";
        }
        if (e instanceof FileAlreadyExistsException) {
            return e.getMessage() + ": a file is in the way";
        }
        return Objects.requireNonNullElse(e.getMessage(), e.toString());
    }
}
