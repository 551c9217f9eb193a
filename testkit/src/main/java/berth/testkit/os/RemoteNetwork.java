package berth.testkit.os;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A network namespace with one cable, which leads to one loopback port of this machine and nowhere else. Pulling the
 * cable drops packets without closing any connection, as a real partition does. Needs root and iproute2.
 */
public final class RemoteNetwork implements AutoCloseable {
    private static final String CABLE = "eth0";

    private final String name;
    private final ServerSocket relay;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    public RemoteNetwork(int loopbackPort) {
        // The port is a number that no other test on this machine holds. 198.18.0.0/15 is set aside for tests.
        int port = Ports.free();
        name = "berth" + port;
        int first = port * 4;
        String prefix = "198.%d.%d.".formatted(18 + (first >> 16), (first >> 8) & 0xff);
        String near = prefix + ((first & 0xff) + 1);
        String far = prefix + ((first & 0xff) + 2);
        Programs.run("ip", "netns", "add", name);
        try {
            Programs.run("ip", "link", "add", name, "type", "veth", "peer", "name", CABLE, "netns", name);
            Programs.run("ip", "address", "add", near + "/30", "dev", name);
            Programs.run("ip", "link", "set", name, "up");
            Programs.run("ip", "-n", name, "address", "add", far + "/30", "dev", CABLE);
            Programs.run("ip", "-n", name, "link", "set", "lo", "up");
            plugIn();
            relay = new ServerSocket(port, 50, InetAddress.getByName(near));
        } catch (IOException | RuntimeException e) {
            Programs.run("ip", "netns", "delete", name);
            throw new IllegalStateException("Could not wire the namespace " + name, e);
        }
        threads.execute(() -> accept(loopbackPort));
    }

    public static boolean available() {
        String trial = "berth-trial" + ProcessHandle.current().pid();
        return Programs.succeeds("nsenter", "--version")
                && Programs.succeeds("ip", "netns", "add", trial)
                && Programs.succeeds("ip", "netns", "delete", trial);
    }

    /** Runs a command inside. Unlike {@code ip netns exec}, it keeps this machine's view of mounts. */
    public List<String> wrapper() {
        return List.of("nsenter", "--net=/run/netns/" + name);
    }

    /** Where the loopback port is found from inside. */
    public String address() {
        return relay.getInetAddress().getHostAddress() + ":" + relay.getLocalPort();
    }

    /** At the far end, so that this machine keeps its route and sends nothing to its default gateway. */
    public void unplug() {
        Programs.run("ip", "-n", name, "link", "set", CABLE, "down");
    }

    public void plugIn() {
        Programs.run("ip", "-n", name, "link", "set", CABLE, "up");
    }

    private void accept(int loopbackPort) {
        while (!relay.isClosed()) {
            try {
                Socket inner = track(relay.accept());
                Socket outer = track(new Socket(InetAddress.getLoopbackAddress(), loopbackPort));
                threads.execute(() -> pump(inner, outer));
                threads.execute(() -> pump(outer, inner));
            } catch (IOException e) {
                // Either the relay was closed, or the server is away and the caller will try again.
            }
        }
    }

    private Socket track(Socket socket) throws IOException {
        sockets.add(socket);
        socket.setTcpNoDelay(true);
        socket.setSoLinger(true, 0);
        return socket;
    }

    private static void pump(Socket from, Socket to) {
        try (from;
                to) {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException e) {
            // One end is gone, and closing has passed that on to the other.
        }
    }

    @Override
    public void close() {
        try {
            relay.close();
            for (Socket socket : sockets) {
                socket.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            threads.shutdownNow();
            Programs.run("ip", "link", "delete", name);
            Programs.run("ip", "netns", "delete", name);
        }
    }
}
