package berth.client.rest;

import berth.io.TextFiles;
import berth.model.text.InvalidInputException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Reads a client's token from a file. No error names the file, in case the token was typed in its place. */
final class BearerTokenFile {
    private static final int MOST_BYTES = 16 << 10;

    private BearerTokenFile() {}

    static String read(String file) {
        List<String> lines;
        try {
            lines = TextFiles.lines(Path.of(file), MOST_BYTES).stream()
                    .filter(line -> !line.isEmpty())
                    .toList();
        } catch (NoSuchFileException | InvalidPathException e) {
            throw unusable("does not exist");
        } catch (AccessDeniedException e) {
            throw unusable("may not be read by this user");
        } catch (IOException e) {
            String why = e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
            throw unusable("cannot be read (" + why + ")");
        }
        if (lines.size() != 1) {
            throw unusable(lines.isEmpty() ? "is empty" : "has several lines");
        }
        if (!lines.get(0).matches("[!-~]+")) {
            throw unusable("has a space or a character outside ASCII in it");
        }
        return lines.get(0);
    }

    private static InvalidInputException unusable(String why) {
        return new InvalidInputException("The file that --token-file or BERTH_TOKEN_FILE names " + why
                + ". Name a UTF-8 file that holds only what `berth token create` printed.");
    }
}
