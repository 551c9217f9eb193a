package berth.testkit.chaos;

import berth.testkit.driver.StorageAdmin;
import berth.testkit.os.Folders;
import berth.testkit.os.MountPoints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Judges one volume by what its workloads write: each adds a line to a file, which must be on the disk itself. */
final class DataCheck {
    static final String FILE = "writes.log";

    private final StorageAdmin storage;
    private final String label;
    private final boolean shared;
    /** The node of each path that a workload has written through. */
    private final Map<Path, String> used = new LinkedHashMap<>();

    private String expected = "";

    DataCheck(StorageAdmin storage, String label, boolean shared) {
        this.storage = storage;
        this.label = label;
        this.shared = shared;
    }

    /** The run's only FUSE mounts are the dead ones. */
    static boolean hasLiveMount(Path path) {
        return MountPoints.typeAt(path).map(type -> !type.equals("fuse")).orElseGet(() -> Files.isSymbolicLink(path));
    }

    /** Fails if a workload has written to the host's own disk. Nothing may be mounted in the folder. */
    static void requireNothingWrittenIn(Path dataDir) {
        List<Path> mounts = MountPoints.under(dataDir);
        List<Path> left = mounts.isEmpty()
                ? Folders.walk(dataDir).stream()
                        .filter(path -> path.endsWith(FILE))
                        .toList()
                : mounts;
        if (!left.isEmpty()) {
            throw new AssertionError("Left on the host's own disk: " + left);
        }
    }

    /** Adds a line through a path that berth calls attached, and looks for it and all earlier ones on the disk. */
    void write(Path path, String node) {
        String before = onDisk();
        if (!before.equals(expected)) {
            throw new AssertionError("Data lost: %s holds [%s] and not [%s]".formatted(label, before, expected));
        }
        if (!reachesDisk(path, node)) {
            throw new AssertionError("A write through " + path + " did not reach the disk of " + label);
        }
        used.put(path, node);
        if (!shared) {
            requireOnlyWriter(node);
        }
    }

    /** The earlier workloads of other nodes try again, as ones that nobody stopped would. */
    private void requireOnlyWriter(String writer) {
        used.forEach((path, node) -> {
            if (!node.equals(writer) && !storage.cutOff(label, node) && hasLiveMount(path) && reachesDisk(path, node)) {
                throw new AssertionError("Two writers: %s and %s both wrote to %s".formatted(writer, node, label));
            }
        });
        used.entrySet().removeIf(each -> !each.getValue().equals(writer));
    }

    private boolean reachesDisk(Path path, String node) {
        String line = path.getFileName() + " on " + node + "\n";
        try {
            Files.writeString(path.resolve(FILE), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException refused) {
            return false;
        }
        expected += line;
        return onDisk().equals(expected);
    }

    private String onDisk() {
        Path file = storage.data(label).resolve(FILE);
        return Files.exists(file) ? Folders.read(file) : "";
    }
}
