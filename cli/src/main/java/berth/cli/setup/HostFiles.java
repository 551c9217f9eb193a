package berth.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.io.StartupException;
import berth.io.TextFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The files that setup wants on a host. Nothing is written before {@link #write}, so a refusal or a dry run leaves the
 * host as it was. A name is a path on the host, or else relative to {@code /etc/berth}.
 */
final class HostFiles {
    private static final Path ETC = Path.of("/etc/berth");
    private static final int LARGEST_FILE = 4 << 20;

    private final Path root;
    private final Map<Path, String> changes = new LinkedHashMap<>();
    private final Map<Path, FileAccess> access = new LinkedHashMap<>();

    HostFiles(Path root) {
        this.root = root;
    }

    static Path etc(String name) {
        return ETC.resolve(name);
    }

    /** Where this process finds it. */
    Path locate(String name) {
        return root.resolve(etc(name).toString().substring(1));
    }

    /** What it will hold. */
    Optional<String> read(String name) {
        Path file = locate(name);
        return Optional.ofNullable(changes.get(etc(name)))
                .or(() -> Files.notExists(file) ? Optional.empty() : Optional.of(text(file)));
    }

    String require(String name) {
        return read(name)
                .orElseThrow(() -> new StartupException(
                        etc(name) + " is missing, and cannot be made again. Put it back from a backup."));
    }

    static String text(Path file) {
        try {
            return TextFiles.read(file, LARGEST_FILE);
        } catch (IOException e) {
            throw new StartupException(
                    "Cannot read " + file + " (" + e + "). Check the path, and run this as root.", e);
        }
    }

    void put(String name, String text, FileAccess readers) {
        if (!read(name).equals(Optional.of(text))) {
            changes.put(etc(name), text);
        }
        keep(name, readers);
    }

    /** Leaves its text alone, and sets who may read it. */
    void keep(String name, FileAccess readers) {
        access.put(etc(name), readers);
    }

    /** The new text of each file that changes, in the order of writing. */
    Map<Path, String> changes() {
        return Collections.unmodifiableMap(changes);
    }

    boolean isPublic(Path file) {
        return access.get(file) == FileAccess.EVERYONE;
    }

    void write(@Nullable GroupPrincipal apiGroup) throws IOException {
        for (Map.Entry<Path, String> change : changes.entrySet()) {
            replace(
                    change.getKey().toString(),
                    new ByteArrayInputStream(change.getValue().getBytes(UTF_8)),
                    Objects.requireNonNull(access.get(change.getKey())));
        }
        for (Map.Entry<Path, FileAccess> file : access.entrySet()) {
            PosixFileAttributeView view =
                    Files.getFileAttributeView(locate(file.getKey().toString()), PosixFileAttributeView.class);
            if (apiGroup != null && file.getValue() == FileAccess.API) {
                view.setGroup(apiGroup);
            }
            view.setPermissions(file.getValue().permissions());
        }
    }

    /** Writes at once: whole or not at all, synced, and never readable by more than {@code readers}. */
    void replace(String name, InputStream content, FileAccess readers) throws IOException {
        Path file = Files.exists(locate(name)) ? locate(name).toRealPath() : locate(name);
        Path folder = createFolder(Objects.requireNonNull(file.getParent()));
        Path next = Files.createTempFile(folder, ".berth-", ".new");
        try (FileChannel channel = FileChannel.open(next, StandardOpenOption.WRITE)) {
            content.transferTo(Channels.newOutputStream(channel));
            Files.setPosixFilePermissions(next, readers.permissions());
            channel.force(true);
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(next);
        }
        try (FileChannel entries = FileChannel.open(folder)) {
            entries.force(true);
        }
    }

    /** Open to all whatever the umask, or clients could not reach {@code ca.crt}. */
    static Path createFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            createFolder(Objects.requireNonNull(folder.getParent()));
            Files.setPosixFilePermissions(Files.createDirectory(folder), FileAccess.PROGRAM.permissions());
        }
        return folder;
    }
}
