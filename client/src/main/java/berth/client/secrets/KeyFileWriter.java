package berth.client.secrets;

import berth.client.command.CommandFailure;
import berth.io.SecretKeys;
import berth.io.StartupException;
import berth.io.TextFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Writes key files. Losing a key loses the secrets that it sealed, so no key is replaced and each write is synced. */
final class KeyFileWriter {
    private static final int LARGEST_FILE = 1 << 20;

    private KeyFileWriter() {}

    static void create(Path file) throws IOException {
        try (FileChannel channel = createPrivate(file)) {
            write(channel, SecretKeys.newKey() + "\n");
        }
        syncFolderOf(file);
    }

    static void rotate(Path link) throws IOException {
        Path file = link.toRealPath();
        Path next = file.resolveSibling(file.getFileName() + ".new");
        // Creating it fails if it exists. So it also locks out a second rotation, which could lose a key.
        FileChannel channel = createPrivate(next);
        try (channel) {
            requireKeys(file);
            write(channel, SecretKeys.newKey() + "\n" + TextFiles.read(file, LARGEST_FILE));
            // Root often rotates a file that a service's account must still be able to read.
            PosixFileAttributes old = Files.readAttributes(file, PosixFileAttributes.class);
            PosixFileAttributeView view = Files.getFileAttributeView(next, PosixFileAttributeView.class);
            view.setOwner(old.owner());
            view.setGroup(old.group());
            view.setPermissions(old.permissions());
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | RuntimeException e) {
            Files.deleteIfExists(next);
            throw e;
        }
        syncFolderOf(file);
    }

    private static void requireKeys(Path file) {
        try {
            SecretKeys.load(file);
        } catch (StartupException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()));
        }
    }

    private static FileChannel createPrivate(Path file) throws IOException {
        return FileChannel.open(
                file,
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    private static void write(FileChannel channel, String text) throws IOException {
        ByteBuffer bytes = StandardCharsets.UTF_8.encode(text);
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
        channel.force(true);
    }

    private static void syncFolderOf(Path file) throws IOException {
        try (FileChannel folder = FileChannel.open(file.toAbsolutePath().resolveSibling("."))) {
            folder.force(true);
        }
    }
}
