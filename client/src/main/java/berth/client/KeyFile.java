package berth.client;

import berth.io.SecretKeys;
import berth.io.StartupException;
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

/** Writes key files. A lost key loses every secret that it sealed, so none is replaced, and all reach the disk. */
final class KeyFile {
    private KeyFile() {}

    static void create(Path file) throws IOException {
        try (FileChannel channel = createPrivate(file)) {
            write(channel, SecretKeys.newKey() + "\n");
        }
        syncFolderOf(file);
    }

    static void rotate(Path link) throws IOException {
        Path file = link.toRealPath();
        Path next = file.resolveSibling(file.getFileName() + ".new");
        // Made before the old keys are read, it is also the lock that keeps two rotations from losing a key.
        FileChannel channel = createPrivate(next);
        try (channel) {
            requireKeys(file);
            write(channel, SecretKeys.newKey() + "\n" + Files.readString(file).replace("\uFEFF", ""));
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
