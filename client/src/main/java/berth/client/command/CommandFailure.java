package berth.client.command;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** A command cannot be carried out, for a reason found without the API. The message gives the remedy. */
public final class CommandFailure extends RuntimeException {
    public CommandFailure(String message) {
        super(message);
    }

    /** {@code action} reads like "read secret.txt". */
    public static CommandFailure cannot(String action, IOException cause) {
        String why;
        if (cause instanceof NoSuchFileException) {
            why = "no such file or folder";
        } else if (cause instanceof AccessDeniedException) {
            why = "permission denied";
        } else {
            why = cause instanceof FileSystemException failure ? failure.getReason() : cause.getMessage();
        }
        return new CommandFailure("Cannot " + action + ": " + why + ".");
    }
}
