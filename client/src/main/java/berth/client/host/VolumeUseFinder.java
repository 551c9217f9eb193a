package berth.client.host;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Searches this host's processes for a mount of a volume, in any namespace, or a file of it that is open. */
public final class VolumeUseFinder {
    /** The kernel gives the first PID namespace this number, and only from there are all processes listed. */
    private static final String HOST_PID_NAMESPACE = "pid:[4026531836]";

    private static final String INIT = "1";

    private final Path proc;

    public VolumeUseFinder(Path proc) {
        this.proc = proc;
    }

    /** {@code path} is an attachment's. It is unused only if every process could be examined. */
    public VolumeUse find(String path) {
        try {
            Path self = proc.resolve("self");
            PublishedVolume volume = PublishedVolume.at(Path.of(path), NamespaceMounts.read(self));
            List<HostProcess> processes = HostProcess.all(proc);
            VolumeUse use = search(volume, processes);
            boolean seesAll =
                    Files.readSymbolicLink(self.resolve("ns/pid")).toString().equals(HOST_PID_NAMESPACE)
                            // With hidepid, /proc lists only this user's.
                            && processes.stream()
                                    .anyMatch(process -> process.pid().equals(INIT));
            return seesAll || use.verdict() == VolumeUse.Verdict.USED
                    ? use
                    : VolumeUse.unknown("The host's processes are hidden. Run as root, in the host's PID namespace.");
        } catch (IOException | InvalidPathException e) {
            return VolumeUse.unknown("Its path cannot be traced: " + e.getMessage() + ".");
        }
    }

    private static VolumeUse search(PublishedVolume volume, List<HostProcess> processes) {
        Map<String, List<String>> foldersByView = new HashMap<>();
        VolumeUse result = VolumeUse.UNUSED;
        for (HostProcess process : processes) {
            try {
                Optional<String> use = useBy(process, volume, foldersByView);
                if (use.isPresent()) {
                    return VolumeUse.used(process.describe() + " has " + use.get() + ".");
                }
            } catch (IOException e) {
                if (!process.hasEnded()) {
                    result = VolumeUse.unknown(process.describe() + " cannot be examined. Run as root.");
                }
            }
        }
        return result;
    }

    private static Optional<String> useBy(
            HostProcess process, PublishedVolume volume, Map<String, List<String>> foldersByView) throws IOException {
        String view = process.view();
        List<String> folders = foldersByView.get(view);
        if (folders == null) {
            NamespaceMounts table = NamespaceMounts.read(process.folder());
            Optional<NamespaceMounts.Entry> mount = volume.foreignMount(table);
            if (mount.isPresent()) {
                return Optional.of("it mounted at " + mount.get().point());
            }
            folders = volume.folders(table);
            foldersByView.put(view, folders);
        }
        try {
            return process.fileIn(folders).map(file -> file + " open");
        } catch (AccessDeniedException e) {
            // Some hosts hide init's files even from root. It is no workload, and its mounts have been seen.
            if (process.pid().equals(INIT)) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
