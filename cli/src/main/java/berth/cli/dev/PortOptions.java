package berth.cli.dev;

import berth.cli.config.Address;
import berth.cli.server.ServerDefaults;
import berth.io.StartupException;
import java.io.IOException;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The three ports of {@code dev} and {@code demo}. */
final class PortOptions {
    record Ports(Address api, Address temporal, Address ui) {}

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            converter = Address.Parser.class,
            description = "The API's address, on loopback (127.0.0.1:7070).")
    private @Nullable Address listen;

    @Option(
            names = "--temporal-port",
            paramLabel = "PORT",
            converter = Address.PortParser.class,
            description = "Temporal's port (7233).")
    private @Nullable Integer temporalPort;

    @Option(
            names = "--ui-port",
            paramLabel = "PORT",
            converter = Address.PortParser.class,
            description = "The port of Temporal's web UI (8233).")
    private @Nullable Integer uiPort;

    /** Checks that all are free. With {@code flexible}, any free port replaces a default that is in use. */
    Ports choose(boolean flexible) {
        // Each is held until all are chosen, so that no two are the same.
        List<ServerSocket> held = new ArrayList<>();
        try {
            return new Ports(
                    hold(listen == null ? ServerDefaults.API : listen, flexible && listen == null, "--listen", held),
                    hold(
                            loopback(temporalPort, ServerDefaults.TEMPORAL_PORT),
                            flexible && temporalPort == null,
                            "--temporal-port",
                            held),
                    hold(loopback(uiPort, ServerDefaults.UI_PORT), flexible && uiPort == null, "--ui-port", held));
        } finally {
            held.forEach(PortOptions::release);
        }
    }

    private static Address loopback(@Nullable Integer chosen, int usual) {
        return new Address("127.0.0.1", chosen == null ? usual : chosen);
    }

    private static Address hold(Address address, boolean orAnyOther, String flag, List<ServerSocket> held) {
        try {
            ServerSocket socket = new ServerSocket();
            held.add(socket);
            socket.bind(address.resolve());
            if (!socket.getInetAddress().isLoopbackAddress()) {
                throw new StartupException(flag + " " + address + " is not on loopback, and this API asks for no"
                        + " token. To serve other hosts, run berth api with --tokens-file.");
            }
            return new Address(address.host(), socket.getLocalPort());
        } catch (IOException e) {
            if (orAnyOther) {
                return hold(new Address(address.host(), 0), false, flag, held);
            }
            throw address.cannotListen(flag, e);
        }
    }

    private static void release(ServerSocket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new StartupException("Cannot release port " + socket.getLocalPort() + ": " + e.getMessage(), e);
        }
    }
}
