package berth.localcsi.store;

import static berth.localcsi.request.Refusals.precondition;

import berth.localcsi.os.DurableFiles;
import berth.localcsi.os.KernelMounts;
import berth.localcsi.os.SystemTools;
import berth.localcsi.request.GrpcResponses;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds what is half built or half deleted. An entry may be removed whenever nobody holds the lock of its key. */
public final class WorkArea {
    private static final Logger LOG = LoggerFactory.getLogger(WorkArea.class);

    private final Path folder;
    private final FileLocks locks;

    WorkArea(RootFolder root) {
        this.folder = root.folder("work");
        this.locks = root.locks();
    }

    /** New each time, since a tool started by a driver that was killed may still be writing to the last one. */
    public Path pathFor(String key) {
        return folder.resolve(RecordIds.fresh(key));
    }

    /** The caller holds the key's lock. */
    void clear(String key) throws IOException {
        for (Path path : DurableFiles.list(folder)) {
            if (path.getFileName().toString().startsWith(key)) {
                requireUnmounted(path);
                if (!SystemTools.attempt("rm", "-rf", path).ok()) {
                    // Without root, a directory that a workload made read-only keeps its files.
                    SystemTools.attempt("chmod", "-R", "u+rwX", path);
                    SystemTools.run("rm", "-rf", path);
                }
            }
        }
    }

    public void clearIfPossible(String key) {
        try {
            clear(key);
        } catch (IOException | StatusRuntimeException e) {
            LOG.warn("Could not clear {} from {}: {}", key, folder, e.getMessage());
        }
    }

    /** Removes what crashes left. */
    public void sweep() {
        try {
            for (Path path : DurableFiles.list(folder)) {
                Optional<String> key = RecordIds.keyOfId(path.getFileName().toString());
                if (key.isPresent()) {
                    locks.ifFree(key.get(), () -> clearIfPossible(key.get()));
                }
            }
        } catch (IOException e) {
            LOG.warn("Could not sweep {}: {}", folder, GrpcResponses.describe(e));
        }
    }

    /** A recursive delete would reach into a mount below the tree, and would empty a mount of it. */
    static void requireUnmounted(Path tree) throws IOException {
        List<String> points = KernelMounts.read().overlapping(tree);
        if (!points.isEmpty()) {
            throw precondition("Not deleting " + tree + " while " + points.get(0) + " is mounted. Unmount it.");
        }
    }
}
