package berth.cli.dev;

import berth.cli.config.Parsers;
import berth.io.SecretKeys;
import berth.io.StartupException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** The folder in which {@code berth dev} keeps everything. A lock keeps a second {@code berth dev} out. */
final class DevFolder implements AutoCloseable {
    private final Path root;
    private final FileChannel lock;
    private final Path sockets;

    private DevFolder(Path root, FileChannel lock, Path sockets) {
        this.root = root;
        this.lock = lock;
        this.sockets = sockets;
    }

    static DevFolder open(Path folder) {
        try {
            Path root = Files.createDirectories(folder).toRealPath();
            FileChannel lock =
                    FileChannel.open(root.resolve("dev.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw new StartupException(
                        "Another berth dev is using " + root + ". Stop it, or choose another --data-dir.");
            }
            Files.createDirectories(root.resolve("secrets"));
            createKeyOnce(root.resolve("secret.key"));
            return new DevFolder(root, lock, socketFolder(root));
        } catch (IOException e) {
            throw new StartupException("Cannot write in " + folder + ". Choose another --data-dir.", e);
        }
    }

    private static void createKeyOnce(Path file) throws IOException {
        if (!Files.exists(file)) {
            // Only its owner can read a temporary file, and the atomic move leaves no half-written key.
            Path draft = Files.createTempFile(file.getParent(), "secret", ".new");
            Files.writeString(draft, SecretKeys.newKey() + "\n", StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private static Path socketFolder(Path root) throws IOException {
        Path usual = root.resolve("run");
        int length = usual.resolve("node-1.sock").toString().getBytes(StandardCharsets.UTF_8).length;
        return length <= Parsers.LONGEST_SOCKET_PATH
                ? Files.createDirectories(usual)
                : Files.createTempDirectory("berth-sockets-");
    }

    Path root() {
        return root;
    }

    Path storage() {
        return root.resolve("storage");
    }

    Path secrets() {
        return root.resolve("secrets");
    }

    Path dataOf(String node) {
        return root.resolve(node);
    }

    Path socketOf(String node) {
        return sockets.resolve(node + ".sock");
    }

    SecretKeys secretKeys() {
        return SecretKeys.load(root.resolve("secret.key"));
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            if (!sockets.startsWith(root)) {
                ScratchFolder.delete(sockets);
            }
        }
    }
}
