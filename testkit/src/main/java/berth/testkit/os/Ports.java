package berth.testkit.os;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Finds free loopback ports below the kernel's ephemeral range. A port from that range could be given to an outgoing
 * connection while its server is being restarted.
 */
public final class Ports {
    private static final Set<Integer> GIVEN = ConcurrentHashMap.newKeySet();

    /** Two JVMs run tests side by side, and neither may take a port whose server the other is restarting. */
    private static final int PARITY = Integer.getInteger("berth.fork", 0) % 2;

    private Ports() {}

    public static int free() {
        while (true) {
            int port = 2 * ThreadLocalRandom.current().nextInt(10_000, 16_000) + PARITY;
            if (GIVEN.add(port) && canBind(port)) {
                return port;
            }
        }
    }

    private static boolean canBind(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException e) {
            return false;
        }
    }
}
