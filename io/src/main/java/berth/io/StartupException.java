package berth.io;

import org.jspecify.annotations.Nullable;

/** A process cannot start. The message is one line that says what to do; it is shown without a stack trace. */
public final class StartupException extends RuntimeException {
    public StartupException(String message) {
        super(message);
    }

    public StartupException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
