package berth.client.docker.counts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import berth.client.rest.ClientJson;
import berth.io.StartupException;
import berth.model.text.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The mount counts on disk: one JSON file, replaced whole, in a folder that one plugin at a time may use. */
public final class MountCountsFile implements AutoCloseable {
    private static final int VERSION = 1;

    private record Header(int version) {}

    /** The file's format: these names are stored, as are those of {@link SharedAttachment}. */
    record Contents(
            int version, String cluster, String node, String boot, String owner, List<SharedAttachment> claims) {
        Contents {
            if (version != VERSION) {
                throw new IllegalArgumentException("The version is missing.");
            }
            List.of(cluster, node, boot, owner).forEach(name -> Names.require(name, "A name"));
            claims = List.copyOf(claims);
        }
    }

    private final Path folder;
    private final Path file;
    private final Path next;
    private final FileChannel lock;

    public MountCountsFile(Path folder) {
        this.folder = folder;
        this.file = folder.resolve("mounts.json");
        this.next = folder.resolve("mounts.json.new");
        refuseLinks();
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
                Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            }
            lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw new StartupException("Another berth docker-plugin uses " + folder + ". Stop it first.");
            }
        } catch (IOException e) {
            throw new StartupException(
                    "Cannot keep the mount counts in " + folder + " (" + e + "). Give --data-dir a folder that this"
                            + " user may write to.",
                    e);
        }
    }

    /** A link that leads nowhere would read as "no counts", and a save would replace a link to the file. */
    private void refuseLinks() {
        for (Path path = folder; path != null; path = path.getParent()) {
            if (Files.isSymbolicLink(path) && !Files.isDirectory(path)) {
                throw new StartupException(path + " is a symbolic link that leads to no folder. Mend it, or give"
                        + " another --data-dir.");
            }
        }
        for (Path path : List.of(file, next)) {
            if (Files.isSymbolicLink(path)) {
                throw new StartupException(path + " is a symbolic link, which a save would replace. Put the file"
                        + " itself there, or link the whole folder.");
            }
        }
    }

    Path path() {
        return file;
    }

    /** Empty if there is no file. One that cannot be read stops the plugin, since a guess could detach too early. */
    Optional<Contents> read() {
        try {
            byte[] bytes = Files.readAllBytes(file);
            if (ClientJson.read(Header.class, bytes).version() > VERSION) {
                throw new StartupException(file + " was written by a later berth. Run that version.");
            }
            return Optional.of(ClientJson.read(Contents.class, bytes));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new StartupException(
                    "Cannot read the mount counts in " + file + ". Stop the containers that use berth's volumes here,"
                            + " detach those with `berth detach`, and delete the file.",
                    e);
        }
    }

    void write(HostIdentity host, String owner, Collection<SharedAttachment> claims) {
        Contents json = new Contents(VERSION, host.cluster(), host.node(), host.boot(), owner, List.copyOf(claims));
        try (FileChannel directory = FileChannel.open(folder)) {
            Files.write(
                    next,
                    (ClientJson.pretty(json) + "\n").getBytes(UTF_8),
                    CREATE,
                    TRUNCATE_EXISTING,
                    WRITE,
                    SYNC,
                    LinkOption.NOFOLLOW_LINKS);
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
            directory.force(true);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot save the mount counts in " + file + " (" + e + "). Make room there.", e);
        }
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
