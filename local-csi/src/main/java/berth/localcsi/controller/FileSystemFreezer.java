package berth.localcsi.controller;

import berth.localcsi.os.DurableFiles;
import berth.localcsi.os.KernelMounts;
import berth.localcsi.os.SystemTools;
import berth.localcsi.request.GrpcResponses;
import berth.localcsi.store.FileLocks;
import berth.localcsi.store.RecordIds;
import berth.localcsi.store.RootFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Freezes a file system while its image is copied, and thaws it afterwards, even if the driver crashes. */
public final class FileSystemFreezer {
    // The shell thaws when its input closes, which the kernel does for a driver that is killed.
    private static final String GUARD = """
            trap '' HUP INT TERM PIPE
            "$1" --freeze "$2" || exit
            echo
            read -r _
            exec "$1" --unfreeze "$2"
            """;

    private final Path markers;
    private final FileLocks locks;

    public FileSystemFreezer(RootFolder root) {
        this.markers = root.folder("frozen");
        this.locks = root.locks();
    }

    /** The caller holds the volume's lock. */
    void whileFrozen(String volumeId, Path point, GrpcResponses.Task task) throws IOException {
        Path marker = markers.resolve(volumeId);
        thawIfMarked(marker);
        Files.writeString(marker, point.toString());
        Process guard = SystemTools.start("sh", "-c", GUARD, "sh", SystemTools.locate("fsfreeze"), point);
        int first = guard.getInputStream().read();
        SystemTools.Result end;
        try {
            if (first == '\n') {
                task.run();
            }
        } finally {
            end = SystemTools.finish(guard);
            if (end.ok() || first != '\n') {
                Files.delete(marker);
            }
        }
        if (!end.ok()) {
            String start = first == '\n' || first < 0 ? "" : Character.toString(first);
            throw new IOException("Could not hold " + point + " still: " + start + end.oneLine());
        }
    }

    /** Thaws what stayed frozen because the guard shell was killed with the driver, as a service manager does. */
    public void thawAbandoned() throws IOException {
        for (Path marker : DurableFiles.list(markers)) {
            Optional<String> key = RecordIds.keyOfId(marker.getFileName().toString());
            if (key.isPresent()) {
                locks.ifFree(key.get(), () -> thawIfMarked(marker));
            }
        }
    }

    private static void thawIfMarked(Path marker) throws IOException {
        if (Files.exists(marker)) {
            Path point = Path.of(Files.readString(marker));
            // After a reboot the path is a plain directory of the host's own file system.
            if (KernelMounts.read().at(point).isPresent()) {
                SystemTools.attempt("fsfreeze", "--unfreeze", point);
            }
            Files.delete(marker);
        }
    }
}
