package berth.localcsi.mount;

import static berth.localcsi.request.Refusals.precondition;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import berth.localcsi.os.KernelMounts;
import berth.localcsi.os.SystemTools;
import berth.localcsi.store.RootFolder;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes and removes mounts, and the mount points of targets. */
public final class BindMounts {
    private static final Logger LOG = LoggerFactory.getLogger(BindMounts.class);
    private static final Set<String> INHERITED = Set.of("ro", "nosuid", "nodev", "noexec");

    private final RootFolder root;

    public BindMounts(RootFolder root) {
        this.root = root;
    }

    /** Makes a trial mount, since being root is not enough in a container, and not needed in a user namespace. */
    public boolean permitted() throws IOException {
        if (SystemTools.find("mount").isEmpty()) {
            return false;
        }
        Path probe = root.folder("binds").resolve("probe");
        return root.locks().holding("the mount probe", () -> {
            Files.createDirectories(probe);
            boolean mounted =
                    SystemTools.attempt("mount", "--bind", probe, probe).ok();
            remove(probe, mount -> true);
            return mounted;
        });
    }

    public static void bind(Path source, Path point) throws IOException {
        SystemTools.run("mount", "--bind", source, point);
    }

    /**
     * Flags are set on a bind mount after it is made, and that change does not propagate to other mount namespaces.
     * So they are set on a private mount first, and the target is bound from there and inherits them.
     */
    public void bind(String volumeId, Path source, Path point, List<String> flags) throws IOException {
        if (flags.isEmpty()) {
            bind(source, point);
            return;
        }
        Set<String> all = new LinkedHashSet<>(flags);
        KernelMounts.read()
                .containing(source)
                .ifPresent(mount ->
                        mount.options().stream().filter(INHERITED::contains).forEach(all::add));
        clearScratchMount(volumeId);
        try {
            Path scratchMount = Files.createDirectory(scratchMount(volumeId));
            bind(source, scratchMount);
            SystemTools.run("mount", "-o", "remount,bind," + String.join(",", all), scratchMount);
            bind(scratchMount, point);
        } finally {
            clearScratchMount(volumeId);
        }
    }

    void clearScratchMount(String volumeId) throws IOException {
        if (Files.exists(scratchMount(volumeId))) {
            remove(scratchMount(volumeId), mount -> true);
        }
    }

    private Path scratchMount(String volumeId) {
        return root.folder("binds").resolve(volumeId);
    }

    /** Whether the volume is mounted at the path. Refuses if something else is. */
    static boolean occupied(Path point, Predicate<KernelMounts.Mount> ours) throws IOException {
        Optional<KernelMounts.Mount> mount = KernelMounts.read().at(point);
        if (mount.isPresent() && !ours.test(mount.get())) {
            throw precondition(
                    "Something else (" + mount.get().source() + ") is mounted at " + point + ". Unmount it.");
        }
        return mount.isPresent();
    }

    /** Never lazily: a mount that is in use still has a writer. */
    static void unmount(Path point, Predicate<KernelMounts.Mount> ours) throws IOException {
        while (occupied(point, ours)) {
            SystemTools.Result result = SystemTools.attempt("umount", point);
            if (result.output().contains("busy") && !result.ok()) {
                throw precondition(point + " is in use. Stop the processes that have files open there.");
            }
            if (!result.ok()) {
                throw new IOException(result.oneLine());
            }
        }
    }

    /** Unmounts, and deletes the mount point if it is empty. */
    static void remove(Path point, Predicate<KernelMounts.Mount> ours) throws IOException {
        unmount(point, ours);
        if (Files.isRegularFile(point, NOFOLLOW_LINKS) && Files.size(point) > 0) {
            LOG.warn("Leaving {}: it was written to while nothing was mounted there.", point);
            return;
        }
        try {
            Files.deleteIfExists(point);
        } catch (DirectoryNotEmptyException e) {
            LOG.warn("Leaving {}: files were put in it while nothing was mounted there.", point);
        }
    }

    static void createFolderPoint(Path point) throws IOException {
        if (!Files.exists(point, NOFOLLOW_LINKS)) {
            Files.createDirectory(point);
        } else if (!Files.isDirectory(point, NOFOLLOW_LINKS)) {
            throw precondition(point + " exists and is not a directory. Remove it.");
        }
    }

    static void createFilePoint(Path point) throws IOException {
        if (!Files.exists(point, NOFOLLOW_LINKS)) {
            Files.createFile(point);
        } else if (!Files.isRegularFile(point, NOFOLLOW_LINKS)) {
            throw precondition(point + " exists and is not a plain file. Remove it.");
        }
    }
}
