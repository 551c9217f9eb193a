package berth.cli.server;

import berth.cli.config.Address;
import berth.io.SecretKeys;
import berth.model.text.InvalidInputException;
import berth.temporal.TemporalSettings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach Temporal, and the key that encrypts secrets before Temporal stores them. */
public final class TemporalOptions {
    @Option(
            names = "--temporal",
            paramLabel = "HOST:PORT",
            converter = Address.Parser.class,
            description = "Temporal's frontend (${DEFAULT-VALUE}).")
    private Address address = new Address("127.0.0.1", ServerDefaults.TEMPORAL_PORT);

    @Option(names = "--namespace", paramLabel = "NAME", description = "The Temporal namespace (${DEFAULT-VALUE}).")
    private String namespace = "default";

    @Option(names = "--temporal-tls", description = "Use TLS to Temporal. The four flags below imply it.")
    private boolean tls;

    @Option(
            names = "--temporal-tls-ca",
            paramLabel = "FILE",
            description = "The PEM certificates to trust, in place of the system's.")
    private @Nullable Path ca;

    @Option(names = "--temporal-tls-cert", paramLabel = "FILE", description = "A client certificate, in PEM.")
    private @Nullable Path cert;

    @Option(names = "--temporal-tls-key", paramLabel = "FILE", description = "Its private key, in PKCS #8 PEM.")
    private @Nullable Path key;

    @Option(
            names = "--temporal-tls-server-name",
            paramLabel = "NAME",
            description = "The name in Temporal's certificate, if it is not the host of --temporal.")
    private @Nullable String serverName;

    @Option(
            names = "--temporal-api-key-file",
            paramLabel = "FILE",
            description = "A file with Temporal's API key. Implies TLS.")
    private @Nullable Path apiKeyFile;

    @Option(
            names = "--secret-key-file",
            paramLabel = "FILE",
            description = "The keys that seal inline secrets, one a line. \"berth secrets keygen\" makes one.")
    private @Nullable Path secretKeyFile;

    public TemporalSettings settings() {
        if ((cert == null) != (key == null)) {
            throw new InvalidInputException("--temporal-tls-cert and --temporal-tls-key go together. Give both.");
        }
        if (namespace.isBlank()) {
            throw new InvalidInputException("--namespace is empty. Name a Temporal namespace, such as default.");
        }
        // An API key is never sent in clear.
        boolean secured = tls || ca != null || cert != null || serverName != null || apiKeyFile != null;
        return new TemporalSettings(
                address.toString(),
                namespace,
                secured ? new TemporalSettings.Tls(ca, cert, key, serverName) : null,
                apiKeyFile);
    }

    public @Nullable Path secretKeyFile() {
        return secretKeyFile;
    }

    SecretKeys secretKeys() {
        return secretKeyFile == null ? SecretKeys.none() : SecretKeys.load(secretKeyFile);
    }
}
