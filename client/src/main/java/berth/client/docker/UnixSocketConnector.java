package berth.client.docker;

import berth.io.StartupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** Jetty's connector on a unix socket that only its owner and group may use. Closing it removes the socket. */
final class UnixSocketConnector extends ServerConnector {
    private final Path socket;
    private final ServerSocketChannel listener;

    /** Binds the socket. Callers wait in the kernel's queue until the server starts. */
    UnixSocketConnector(Server server, Path socket, int backlog) throws IOException {
        super(server, 1, 1, new AnyHostConnectionFactory());
        this.socket = socket;
        Files.createDirectories(socket.resolveSibling("."));
        removeIfStale(socket);
        listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            listener.bind(UnixDomainSocketAddress.of(socket), backlog);
            Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-rw----"));
        } catch (IOException e) {
            listener.close();
            throw e;
        }
    }

    /** The inherited method would bind a TCP port. */
    @Override
    public void open() {}

    @Override
    public boolean isOpen() {
        return listener.isOpen();
    }

    @Override
    public void accept(int acceptor) throws IOException {
        getSelectorManager().accept(listener.accept().configureBlocking(false));
    }

    @Override
    public void close() {
        try {
            // Jetty closes a connector twice, and by the second time the path may be another process's socket.
            if (listener.isOpen()) {
                listener.close();
                Files.deleteIfExists(socket);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void removeIfStale(Path socket) throws IOException {
        if (!Files.exists(socket, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        if (!Files.readAttributes(socket, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                .isOther()) {
            throw new StartupException(socket + " exists, and is not a socket. Give --socket another path.");
        }
        try {
            SocketChannel.open(UnixDomainSocketAddress.of(socket)).close();
        } catch (ConnectException e) {
            Files.delete(socket);
            return;
        }
        throw new StartupException("Another process serves " + socket + ". Stop it, or give --socket another path.");
    }
}
