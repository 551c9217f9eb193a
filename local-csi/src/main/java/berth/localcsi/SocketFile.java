package berth.localcsi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Prepares the path of the driver's socket. */
final class SocketFile {
    private static final int MAX_PATH_BYTES = 106;
    private static final int FILE_TYPE_MASK = 0xF000;
    private static final int SOCKET_TYPE = 0xC000;

    private SocketFile() {}

    /** Deletes a socket that nobody serves, and throws if anything else is at the path. */
    static void removeIfStale(Path socket) throws IOException {
        if (socket.toString().getBytes(UTF_8).length > MAX_PATH_BYTES) {
            throw new IOException("its path is longer than " + MAX_PATH_BYTES + " bytes");
        }
        Path parent = socket.getParent();
        if (parent != null && !Files.isDirectory(parent)) {
            Files.createDirectories(parent);
        }
        if (!Files.exists(socket, NOFOLLOW_LINKS)) {
            return;
        }
        if (((Integer) Files.getAttribute(socket, "unix:mode", NOFOLLOW_LINKS) & FILE_TYPE_MASK) != SOCKET_TYPE) {
            throw new IOException("it exists and is not a socket");
        }
        try {
            SocketChannel.open(UnixDomainSocketAddress.of(socket)).close();
        } catch (ConnectException nobodyListens) {
            Files.delete(socket);
            return;
        }
        throw new IOException("another process is serving it");
    }

    /** Whoever can connect can mount as the driver's user. */
    static void restrict(Path socket) throws IOException {
        Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-rw----"));
    }
}
