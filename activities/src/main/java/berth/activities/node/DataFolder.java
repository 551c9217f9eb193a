package berth.activities.node;

import static java.util.Objects.requireNonNull;

import berth.activities.call.CallNotSentException;
import berth.activities.host.MountEntry;
import berth.activities.host.MountTable;
import berth.io.StartupException;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.workflows.protocol.Payloads;
import berth.workflows.step.VolumeOnNode;
import com.fasterxml.jackson.core.JacksonException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.NavigableMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A node's data folder, which one worker holds at a time. So one process orders all the calls on a host.
 *
 * <pre>
 * node.json                     the cluster, the node and the worker ID
 * ledger.json, ledger/          the ledger: what is held, in any boot, and what was last done
 * volumes/VOLUME/stage          the staging path
 * volumes/VOLUME/at/NAME        a target path
 * volumes/VOLUME/held.json      what is mounted of it, as the kernel showed it
 * </pre>
 */
public final class DataFolder implements AutoCloseable {
    private static final int FORMAT = 1;

    private final Path path;
    private final Path realVolumes;
    private final FileChannel lock;
    private final String workerId;

    private record Owner(int format, ClusterId cluster, NodeId node, String workerId) {}

    private DataFolder(Path path, FileChannel lock, String workerId) throws IOException {
        this.path = path;
        this.realVolumes = path.resolve("volumes").toRealPath();
        this.lock = lock;
        this.workerId = workerId;
    }

    /** Throws {@link StartupException} if the folder cannot be written, is in use or is another node's. */
    public static DataFolder open(Path folder, ClusterId cluster, NodeId node) {
        Path path = folder.toAbsolutePath().normalize();
        try {
            makeOpenFolders(path.resolve("volumes"));
            FileChannel lock =
                    FileChannel.open(path.resolve("worker.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            try {
                if (!tryLock(lock)) {
                    throw new StartupException("Another worker is already running on the data folder " + path
                            + ". A node has one worker: stop that one first.");
                }
                return new DataFolder(path, lock, claim(path.resolve("node.json"), cluster, node));
            } catch (IOException | StartupException e) {
                lock.close();
                throw e;
            }
        } catch (IOException e) {
            throw new StartupException(
                    "Cannot write to the data folder " + path
                            + ". Make it a folder that this user can write, or choose another with --data-dir.",
                    e);
        }
    }

    public Path path() {
        return path;
    }

    /** Stays the same across restarts, and differs for a worker that uses the node's name with another folder. */
    public String workerId() {
        return workerId;
    }

    static boolean isOne(Path folder) {
        return Files.exists(folder.resolve("node.json"));
    }

    /** Returns whether it made the folder. Workloads of any user must pass through it, whatever the umask. */
    static boolean makeOpenFolder(Path folder) {
        File made = folder.toFile();
        return made.mkdir() && made.setExecutable(true, false) && made.setReadable(true, false);
    }

    boolean contains(String mountPoint) {
        return MountEntry.isAtOrBelow(mountPoint, realVolumes.toString());
    }

    NavigableMap<String, MountEntry> mounts() {
        return MountTable.read().under(realVolumes);
    }

    List<Path> heldRecords() {
        try (Stream<Path> volumes = Files.list(realVolumes)) {
            return volumes.map(volume -> volume.resolve(VolumePaths.HELD_RECORD))
                    .filter(Files::exists)
                    .toList();
        } catch (IOException e) {
            throw new StartupException("Cannot list " + realVolumes + ". Make it a folder that this user can read.", e);
        }
    }

    VolumePaths of(VolumeId volume) {
        return new VolumePaths(path.resolve("volumes"), realVolumes, volume);
    }

    /** The paths of a step. They are always below this folder, whatever the step says. */
    VolumePaths of(VolumeOnNode site) {
        if (!path.toString().equals(site.dataDir())) {
            throw CallNotSentException.hostProblem("the volume was attached under " + site.dataDir()
                    + ", and the worker now uses " + path + ". Start it with the old --data-dir.");
        }
        return of(site.volume());
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void makeOpenFolders(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            makeOpenFolders(requireNonNull(folder.getParent()));
            if (!makeOpenFolder(folder) && !Files.isDirectory(folder)) {
                throw new IOException("cannot make " + folder);
            }
        }
    }

    private static boolean tryLock(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    private static String claim(Path file, ClusterId cluster, NodeId node) throws IOException {
        if (!Files.exists(file)) {
            Path draft = file.resolveSibling("node.json.new");
            byte[] content = Payloads.JSON.writeValueAsBytes(
                    new Owner(FORMAT, cluster, node, UUID.randomUUID().toString()));
            Files.write(
                    draft,
                    content,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
        Owner owner;
        try {
            owner = Payloads.JSON.readValue(file.toFile(), Owner.class);
        } catch (JacksonException e) {
            throw new StartupException(file + " is damaged. Remove that one file, and start the worker again.", e);
        }
        if (owner.format() != FORMAT) {
            throw new StartupException(file + " has format " + owner.format()
                    + ", which this version of berth does not know. Use a later version.");
        }
        if (!cluster.equals(owner.cluster()) || !node.equals(owner.node())) {
            throw new StartupException(
                    "The data folder %s belongs to node %s of cluster %s. Give each node its own --data-dir."
                            .formatted(file.getParent(), owner.node(), owner.cluster()));
        }
        return owner.workerId();
    }
}
