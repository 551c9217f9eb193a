package berth.cli.doctor;

import berth.cli.host.Mount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a node's data folder can be written, and shows the mounts that a driver's container makes in it. */
final class FolderCheck {
    private static final String FOLDER = "Data folder";
    private static final String PROPAGATION = "Mount propagation";

    private FolderCheck() {}

    static List<CheckResult> run(Path dataDir) {
        Path folder = dataDir.toAbsolutePath().normalize();
        // The worker makes the folder, so check its nearest ancestor that exists.
        Path existing = folder;
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            return List.of(CheckResult.fail(
                    FOLDER,
                    existing + " is not a folder that this user can write in.",
                    "Run the node worker as root, or choose another --data-dir."));
        }
        CheckResult writable = CheckResult.ok(FOLDER, folder + " can be written.");
        try {
            return List.of(writable, propagation(folder, existing.toRealPath(), Mount.table()));
        } catch (IOException e) {
            return List.of(
                    writable,
                    CheckResult.fail(
                            PROPAGATION, "the mount table cannot be read.", "Run on Linux, with /proc mounted."));
        }
    }

    static CheckResult propagation(Path folder, Path realPath, List<Mount> table) {
        Mount holder = holderOf(realPath, table);
        if (holder != null && holder.propagates()) {
            return CheckResult.ok(PROPAGATION, "mounts that a driver makes under " + folder + " show here.");
        }
        return CheckResult.warn(
                PROPAGATION,
                folder + " is on a private mount. That suits only drivers that run in this mount namespace.",
                "For a driver in a container, run \"mount --make-rshared " + (holder == null ? "/" : holder.point())
                        + "\" on the host, and bind the folder into containers as " + folder + ":" + folder
                        + ":rshared.");
    }

    /** Of two mounts at one point, the later covers the earlier. */
    private static @Nullable Mount holderOf(Path path, List<Mount> table) {
        return table.stream()
                .filter(mount -> path.startsWith(mount.point()))
                .reduce((earlier, later) -> later.point().startsWith(earlier.point()) ? later : earlier)
                .orElse(null);
    }
}
