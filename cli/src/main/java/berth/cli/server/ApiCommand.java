package berth.cli.server;

import berth.api.ApiServer;
import berth.api.server.ApiSettings;
import berth.api.service.Services;
import berth.cli.config.Address;
import berth.cli.config.Configuration;
import berth.cli.config.Parsers;
import berth.cli.logging.LogLevel;
import berth.io.SecretKeys;
import berth.temporal.TemporalConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "api",
        description = "Serve the REST API, for every cluster in a Temporal namespace.",
        preprocessor = Configuration.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "%nExample:",
            "  berth api --listen 0.0.0.0:7070 --tokens-file tokens \\",
            "    --tls-cert api.crt --tls-key api.key"
        })
public final class ApiCommand implements Callable<Integer> {
    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            converter = Address.Parser.class,
            description = "Where to listen (${DEFAULT-VALUE}). Beyond loopback, it needs --tokens-file.")
    private Address listen = ServerDefaults.API;

    @Option(
            names = "--tokens-file",
            paramLabel = "FILE",
            description = "Require the bearer tokens that \"berth token create\" put here. Reloaded on change.")
    private @Nullable Path tokensFile;

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "Serve HTTPS with this PEM certificate chain.")
    private @Nullable Path tlsCert;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, in PEM.")
    private @Nullable Path tlsKey;

    @Option(
            names = "--temporal-ui",
            paramLabel = "URL",
            converter = Parsers.WebUrl.class,
            description = "The base of trace links (${DEFAULT-VALUE}).")
    private URI temporalUi = URI.create("http://127.0.0.1:" + ServerDefaults.UI_PORT);

    @Mixin
    private TemporalOptions temporal;

    @Mixin
    private ProcessOptions process;

    @Override
    public Integer call() throws InterruptedException {
        process.startLogging(LogLevel.INFO, Map.of());
        listen.requireFree("--listen"); // Now, not after seconds of starting up.
        SecretKeys keys = temporal.secretKeys();
        ApiSettings settings = new ApiSettings(listen.resolve(), tokensFile, tlsCert, tlsKey);
        try (Lifetime lifetime = Lifetime.untilSignal()) {
            TemporalConnection connection = lifetime.start(() -> TemporalConnection.open(temporal.settings()));
            Services services = lifetime.start(() -> Services.start(connection, keys, temporalUi));
            lifetime.start(() -> ApiServer.start(settings, services, MetricsEndpoint.newRegistry()));
            lifetime.serve();
        }
        return 0;
    }
}
