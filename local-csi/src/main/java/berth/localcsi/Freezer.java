package berth.localcsi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Holds a file system still while its image is copied, and sees that no crash leaves it so. */
final class Freezer {
    // The shell thaws when its input closes, which the kernel does for a driver that is killed.
    private static final String GUARD = """
            trap '' HUP INT TERM PIPE
            "$1" --freeze "$2" || exit
            echo
            read -r _
            exec "$1" --unfreeze "$2"
            """;

    private final Path notes;
    private final Locks locks;

    Freezer(Root root) {
        this.notes = root.folder("frozen");
        this.locks = root.locks();
    }

    /** The caller holds the volume's lock. */
    void whileFrozen(String volumeId, Path point, Calls.Task task) throws IOException {
        Path note = notes.resolve(volumeId);
        thawIfNoted(note);
        Files.writeString(note, point.toString());
        Process guard = Commands.start("sh", "-c", GUARD, "sh", Commands.locate("fsfreeze"), point);
        int first = guard.getInputStream().read();
        Commands.Result end;
        try {
            if (first == '\n') {
                task.run();
            }
        } finally {
            end = Commands.finish(guard);
            if (end.ok() || first != '\n') {
                Files.delete(note);
            }
        }
        if (!end.ok()) {
            String start = first == '\n' || first < 0 ? "" : Character.toString(first);
            throw new IOException("Could not hold " + point + " still: " + start + end.oneLine());
        }
    }

    /** For a guard that was killed together with its driver, as a service manager does. */
    void thawAbandoned() throws IOException {
        for (Path note : DurableFiles.list(notes)) {
            Optional<String> key = Ids.keyOfId(note.getFileName().toString());
            if (key.isPresent()) {
                locks.ifFree(key.get(), () -> thawIfNoted(note));
            }
        }
    }

    private static void thawIfNoted(Path note) throws IOException {
        if (Files.exists(note)) {
            Path point = Path.of(Files.readString(note));
            // After a reboot the path is a plain directory of the host's own file system.
            if (MountTable.read().at(point).isPresent()) {
                Commands.attempt("fsfreeze", "--unfreeze", point);
            }
            Files.delete(note);
        }
    }
}
