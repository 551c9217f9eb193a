package berth.client.docker;

import berth.io.StartupException;
import java.io.IOException;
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
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The unix socket, with a thread for each call. */
final class PluginServer implements AutoCloseable {
    private static final int MOST_CALLS = 256;
    private static final Duration TIME_TO_ASK = Duration.ofSeconds(30);
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(6);
    private static final Duration ACCEPT_PAUSE = Duration.ofMillis(100);

    private final Path socket;
    private final ServerSocketChannel listener;
    private final Consumer<String> log;
    private final Semaphore calls = new Semaphore(MOST_CALLS, true);

    private PluginServer(Path socket, ServerSocketChannel listener, Consumer<String> log) {
        this.socket = socket;
        this.listener = listener;
        this.log = log;
    }

    /** Callers wait in the kernel's queue until {@link #serve}. */
    static PluginServer listen(Path socket, Consumer<String> log) {
        try {
            Files.createDirectories(socket.resolveSibling("."));
            removeIfStale(socket);
            ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
            try {
                listener.bind(UnixDomainSocketAddress.of(socket), MOST_CALLS);
                Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-rw----"));
            } catch (IOException e) {
                listener.close();
                throw e;
            }
            return new PluginServer(socket, listener, log);
        } catch (IOException e) {
            throw new StartupException(
                    "Cannot listen on " + socket + " (" + e + "). Give --socket a path of at most 100 bytes, in a"
                            + " folder that this user may write to.",
                    e);
        }
    }

    void serve(Protocol protocol, Executor threads) {
        threads.execute(() -> {
            while (listener.isOpen()) {
                try {
                    SocketChannel channel = listener.accept();
                    calls.acquireUninterruptibly();
                    threads.execute(() -> handle(channel, protocol));
                } catch (IOException e) {
                    // Closed, or out of file descriptors for now.
                    LockSupport.parkNanos(ACCEPT_PAUSE.toNanos());
                }
            }
        });
    }

    /** Mounts that still wait are refused and undone; other calls get a few seconds to finish. */
    @Override
    public void close() {
        try {
            listener.close();
            Files.deleteIfExists(socket);
            if (calls.tryAcquire(MOST_CALLS, TIME_TO_FINISH.toMillis(), TimeUnit.MILLISECONDS)) {
                calls.release(MOST_CALLS);
            }
        } catch (IOException e) {
            log.accept("Cannot remove " + socket + " (" + e + ").");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void handle(SocketChannel channel, Protocol protocol) {
        Exchange exchange = new Exchange(channel);
        try (channel) {
            Exchange.Request request;
            CompletableFuture<Boolean> asked = new CompletableFuture<>();
            try {
                var unused = asked.completeOnTimeout(false, TIME_TO_ASK.toMillis(), TimeUnit.MILLISECONDS)
                        .thenAccept(inTime -> hangUpUnless(inTime, channel));
                request = exchange.read();
            } catch (PluginException e) {
                exchange.answer(400, Protocol.error(e.getMessage()));
                return;
            } finally {
                asked.complete(true);
            }
            Protocol.Reply reply = protocol.reply(request, () -> !listener.isOpen() || exchange.callerHasLeft());
            if (!exchange.answer(reply.status(), reply.body())) {
                reply.ifUnheard().run();
            }
        } catch (IOException e) {
            // The caller left before it had asked for anything.
            return;
        } catch (PluginException e) {
            log.accept(e.getMessage());
        } finally {
            calls.release();
        }
    }

    private void hangUpUnless(boolean inTime, SocketChannel channel) {
        try {
            if (!inTime) {
                channel.close();
            }
        } catch (IOException e) {
            log.accept("Cannot close a silent connection (" + e + ").");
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
