package berth.cli.doctor;

import berth.cli.config.PluginEndpoint;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Whether a node's data folder can be written, and shows the mounts that drivers make in it. */
final class FolderCheck {
    private static final String FOLDER = "Data folder";

    private FolderCheck() {}

    static List<CheckResult> run(Path dataDir, List<PluginEndpoint> running) {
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
        PropagationCheck propagation = new PropagationCheck(existing);
        List<CheckResult> results = new ArrayList<>();
        results.add(CheckResult.ok(FOLDER, folder + " can be written."));
        results.add(propagation.fromNewContainer());
        running.forEach(plugin -> results.add(propagation.fromDriver(plugin)));
        return results;
    }
}
