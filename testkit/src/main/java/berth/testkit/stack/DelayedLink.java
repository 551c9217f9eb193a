package berth.testkit.stack;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A relay on loopback that makes a server seem distant. */
public final class DelayedLink implements AutoCloseable {
    private final ServerSocket entrance;
    private final int serverPort;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile Duration roundTrip = Duration.ZERO;

    DelayedLink(int serverPort) {
        this.serverPort = serverPort;
        try {
            entrance = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.execute(this::accept);
    }

    public void roundTrip(Duration time) {
        roundTrip = time;
    }

    String address() {
        return "127.0.0.1:" + entrance.getLocalPort();
    }

    @Override
    public void close() {
        close(entrance);
        threads.shutdownNow();
    }

    private void accept() {
        while (!entrance.isClosed()) {
            try {
                Socket client = entrance.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                threads.execute(() -> relay(client, server));
                threads.execute(() -> relay(server, client));
            } catch (IOException closedOrServerAway) {
                Await.letPass(Duration.ofMillis(10));
            }
        }
    }

    private void relay(Socket from, Socket to) {
        ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
        byte[] buffer = new byte[64 << 10];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int read = from.getInputStream().read(buffer);
                    read >= 0;
                    read = from.getInputStream().read(buffer)) {
                byte[] bytes = Arrays.copyOf(buffer, read);
                var unused = sender.schedule(() -> send(to, bytes), roundTrip.toNanos() / 2, TimeUnit.NANOSECONDS);
            }
        } catch (IOException ended) {
            // Either side may hang up.
        } finally {
            sender.shutdownNow();
        }
    }

    private static void send(Socket to, byte[] bytes) {
        try {
            to.getOutputStream().write(bytes);
        } catch (IOException ended) {
            close(to);
        }
    }

    private static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
