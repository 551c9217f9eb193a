package berth.activities.plugin;

import berth.model.csi.Code;
import io.grpc.Status;
import java.io.IOException;
import java.util.Objects;

/** A driver's errors in berth's terms. */
public final class DriverErrors {
    /** Some drivers answer with a stack trace. */
    private static final int LONGEST_TEXT = 1000;

    private DriverErrors() {}

    public static Code code(Status status) {
        return status.isOk() ? Code.UNKNOWN : Code.valueOf(status.getCode().name());
    }

    /** Not shortened: redact it first, or the cut could leave half a secret that no longer matches. */
    public static String text(Status status) {
        Throwable cause = status.getCause();
        if (cause instanceof IOException) {
            return "the connection to its socket failed"
                    + (cause.getMessage() == null ? "" : " (" + cause.getMessage() + ")");
        }
        return Objects.requireNonNullElse(status.getDescription(), "no message");
    }

    public static String shorten(String text) {
        String line = text.strip().replaceAll("\\p{Cc}+", " ");
        return line.length() <= LONGEST_TEXT ? line : line.substring(0, LONGEST_TEXT) + "...";
    }
}
