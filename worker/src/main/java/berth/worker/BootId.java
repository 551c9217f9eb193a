package berth.worker;

import berth.io.StartupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** The host's boot ID. A change of it means that every mount is gone. */
final class BootId implements Supplier<String> {
    private final Path file;
    private volatile String last = "";

    /** Throws {@link StartupException} if the file has none. */
    BootId(Path file) {
        this.file = file;
        if (get().isEmpty()) {
            throw new StartupException("Cannot read a boot ID from " + file
                    + ". Give --boot-id-file a file whose content changes at each boot.");
        }
    }

    /** Reads the file each time: a worker that is restored with a machine image runs on under a new boot ID. */
    @Override
    public String get() {
        try (InputStream in = Files.newInputStream(file)) {
            String read = new String(in.readNBytes(128), StandardCharsets.UTF_8).strip();
            last = read.isEmpty() ? last : read;
            return last;
        } catch (IOException e) {
            return last;
        }
    }
}
