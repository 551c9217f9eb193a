package berth.client.docker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** The volumes that this host's engine has been told of, an empty file each, for when the API cannot be asked. */
final class KnownVolumes {
    private final Path folder;
    private final Consumer<String> log;

    KnownVolumes(Path folder, Consumer<String> log) {
        this.folder = folder;
        this.log = log;
    }

    boolean contains(String volume) {
        return Files.exists(folder.resolve(volume));
    }

    void add(String volume) {
        try {
            if (!contains(volume)) {
                // JDK 17's createDirectories can refuse a symbolic link to a folder.
                Path parent = Files.isDirectory(folder) ? folder : Files.createDirectories(folder);
                Files.write(parent.resolve(volume), new byte[0]);
            }
        } catch (IOException e) {
            log.accept("Cannot note volume " + volume + " in " + folder + " (" + e + ").");
        }
    }

    void remove(String volume) {
        try {
            Files.deleteIfExists(folder.resolve(volume));
        } catch (IOException e) {
            log.accept("Cannot strike volume " + volume + " from " + folder + " (" + e + ").");
        }
    }
}
