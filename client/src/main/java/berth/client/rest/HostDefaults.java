package berth.client.rest;

import berth.io.TextFiles;
import berth.model.text.InvalidInputException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/** The {@code BERTH_*} variables that {@code berth setup} leaves for the commands that are typed on a host. */
final class HostDefaults {
    static final Path FILE = Path.of("/etc/berth/cli.env");

    private static final int MOST_BYTES = 64 << 10;

    private HostDefaults() {}

    static Properties read(Path file) {
        Properties variables = new Properties();
        try {
            if (Files.exists(file)) {
                variables.load(new StringReader(TextFiles.read(file, MOST_BYTES)));
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new InvalidInputException(file + " cannot be read (" + e + "). Mend it, or give --api or BERTH_API.");
        }
        return variables;
    }
}
