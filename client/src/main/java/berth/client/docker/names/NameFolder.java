package berth.client.docker.names;

import berth.model.text.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A set of names, saved as an empty file each. A change counts at once, even if the disk takes it only later. */
final class NameFolder {
    private final Path folder;
    private final Consumer<String> log;
    private final NavigableSet<String> names = new TreeSet<>();
    private final Set<String> unsaved = new HashSet<>();
    private boolean failing;

    NameFolder(Path folder, Consumer<String> log) {
        this.folder = folder;
        this.log = log;
        if (Files.isDirectory(folder)) {
            try (Stream<Path> files = Files.list(folder)) {
                // The folder may be a link to one that holds other things, which must never be deleted.
                files.filter(file -> Files.isRegularFile(file) && file.toFile().length() == 0)
                        .map(file -> file.getFileName().toString())
                        .filter(Names::isValid)
                        .forEach(names::add);
            } catch (IOException | UncheckedIOException e) {
                log.accept("Cannot read the volume names in " + folder + " (" + e + ").");
            }
        }
    }

    synchronized boolean contains(String name) {
        return names.contains(name);
    }

    synchronized NavigableSet<String> all() {
        return new TreeSet<>(names);
    }

    synchronized void add(String name) {
        if (names.add(name)) {
            unsaved.add(name);
            save(name);
        }
    }

    synchronized void remove(String name) {
        if (names.remove(name)) {
            unsaved.add(name);
            save(name);
        }
    }

    /** Writes the changes that the disk refused, if it takes them now. */
    synchronized void saveIfBehind() {
        List.copyOf(unsaved).forEach(this::save);
    }

    private void save(String name) {
        Path file = folder.resolve(name);
        try {
            if (!names.contains(name)) {
                Files.deleteIfExists(file);
            } else if (!Files.exists(file)) {
                // JDK 17's createDirectories can refuse a symbolic link to a folder.
                if (!Files.isDirectory(folder)) {
                    Files.createDirectories(folder);
                }
                Files.createFile(file);
            }
            unsaved.remove(name);
            failing &= !unsaved.isEmpty();
        } catch (IOException e) {
            if (!failing) {
                log.accept("Cannot save the volume names in " + folder + " (" + e + "). Make room there.");
            }
            failing = true;
        }
    }
}
