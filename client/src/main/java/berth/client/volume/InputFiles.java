package berth.client.volume;

import berth.model.text.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Opens the files that a command line names. {@code -} is standard input, which can be read once. */
final class InputFiles {
    private boolean standardInputTaken;

    static String nameOf(String file) {
        return file.equals("-") ? "standard input" : file;
    }

    InputStream open(String file) throws IOException {
        if (!file.equals("-")) {
            return Files.newInputStream(Path.of(file));
        }
        if (standardInputTaken) {
            throw new InvalidInputException("Standard input can be read only once. Give - once.");
        }
        standardInputTaken = true;
        return System.in;
    }
}
