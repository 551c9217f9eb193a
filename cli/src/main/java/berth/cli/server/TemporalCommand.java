package berth.cli.server;

import berth.cli.config.Address;
import berth.cli.config.Configuration;
import berth.cli.config.Parsers;
import berth.cli.logging.LogLevel;
import berth.cli.temporal.Retention;
import berth.cli.temporal.TemporalBinary;
import berth.cli.temporal.TemporalListeners;
import berth.cli.temporal.TemporalProcess;
import berth.io.StartupException;
import berth.temporal.TemporalConnection;
import berth.temporal.TemporalSettings;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "temporal",
        description = "Run a single Temporal server that syncs its writes, behind mutual TLS.",
        preprocessor = Configuration.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "%nThe server itself is open on loopback ports 7234 and 8234, so run this in a",
            "network namespace of its own, as berth-temporal.service does."
        })
public final class TemporalCommand implements Callable<Integer> {
    private static final Address SERVER = new Address("127.0.0.1", ServerDefaults.TEMPORAL_PORT + 1);
    private static final int UI_PORT = ServerDefaults.UI_PORT + 1;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            converter = Address.Parser.class,
            description = "Where to listen, unless systemd passes a socket (${DEFAULT-VALUE}).")
    private Address listen = new Address("127.0.0.1", ServerDefaults.TEMPORAL_PORT);

    @Option(names = "--data-dir", required = true, paramLabel = "FOLDER", description = "Where the database is kept.")
    private Path dataDir;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            converter = Parsers.Name.class,
            description = "The namespace to make, with a retention of 30 days (${DEFAULT-VALUE}).")
    private String namespace = "default";

    @Option(names = "--tls-cert", required = true, paramLabel = "FILE", description = "Its PEM certificate chain.")
    private Path tlsCert;

    @Option(names = "--tls-key", required = true, paramLabel = "FILE", description = "Its key, in PKCS #8 PEM.")
    private Path tlsKey;

    @Option(
            names = "--tls-client-ca",
            required = true,
            paramLabel = "FILE",
            description = "The authority that a client's certificate must come from.")
    private Path tlsClientCa;

    @Option(
            names = "--ui-socket",
            paramLabel = "ENDPOINT",
            converter = Parsers.Socket.class,
            description = "Serve the web UI on this unix socket. Whoever can open it is an admin.")
    private @Nullable Path uiSocket;

    @Mixin
    private ProcessOptions process;

    @Override
    public Integer call() throws InterruptedException {
        process.startLogging(LogLevel.INFO, Map.of());
        if (!Files.isDirectory(dataDir) || !Files.isWritable(dataDir)) {
            throw new StartupException("--data-dir " + dataDir + " is no folder that this user may write. Make it.");
        }
        SslContext tls = TemporalListeners.mutualTls(tlsCert, tlsKey, tlsClientCa);
        Path binary = TemporalBinary.find();
        SERVER.requireFree("network namespace"); // Or clients would be passed to whatever listens there.
        try (Lifetime lifetime = Lifetime.untilSignal()) {
            TemporalProcess server = lifetime.start(
                    () -> TemporalProcess.startSynced(binary, dataDir, SERVER.port(), UI_PORT, namespace));
            lifetime.stopOn(server.failure());
            server.awaitListening();
            try (TemporalConnection connection =
                    TemporalConnection.open(new TemporalSettings(SERVER.toString(), namespace, null, null))) {
                Retention.raise(connection.service(), namespace);
            }
            TemporalListeners listeners = lifetime.start(TemporalListeners::new);
            listeners.serveFrontend(listen, tls, SERVER.port());
            if (uiSocket != null) {
                listeners.serveUi(uiSocket, UI_PORT);
            }
            LoggerFactory.getLogger(TemporalCommand.class).info("Serving namespace {} from {}.", namespace, dataDir);
            lifetime.serve();
        }
        return 0;
    }
}
