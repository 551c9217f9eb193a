package berth.cli.dev;

import berth.cli.host.Mount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Removes a temporary folder, unless a volume is mounted in it. */
final class ScratchFolder {
    private ScratchFolder() {}

    /** Deletes nothing, and returns false, if anything is mounted under it. Links are not followed. */
    static boolean delete(Path folder) throws IOException {
        Path real = folder.toRealPath();
        if (Mount.table().stream().anyMatch(mount -> mount.point().startsWith(real))) {
            return false;
        }
        List<Path> deepestFirst;
        try (Stream<Path> paths = Files.walk(real)) {
            deepestFirst = paths.sorted(Comparator.reverseOrder()).toList();
        }
        for (Path path : deepestFirst) {
            Files.delete(path);
        }
        return true;
    }
}
