package berth.cli.setup;

import berth.cli.temporal.Retention;
import berth.io.StartupException;
import berth.temporal.TemporalConnection;
import berth.temporal.TemporalSettings;
import io.grpc.StatusRuntimeException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A Temporal cluster or Temporal Cloud, in place of the control host's own server. */
final class ExternalTemporal {
    /** By configuration key. None is a name that the control host's own certificates have. */
    private static final Map<String, String> FILES = Map.of(
            "temporal-tls-ca", "external-temporal-ca.crt",
            "temporal-tls-cert", "external-temporal.crt",
            "temporal-tls-key", "external-temporal.key",
            "temporal-api-key-file", "external-temporal.api-key");

    private ExternalTemporal() {}

    /** The configuration keys that reach it, with the copies of its credentials. */
    static Map<String, String> configuration(TemporalSettings settings) {
        Map<String, String> keys = new TreeMap<>();
        keys.put("temporal", settings.address());
        keys.put("namespace", settings.namespace());
        TemporalSettings.Tls tls = settings.tls();
        if (tls != null) {
            keys.put("temporal-tls", "true");
            keys.compute("temporal-tls-server-name", (key, none) -> tls.serverName());
        }
        credentials(settings)
                .keySet()
                .forEach(key -> keys.put(key, HostFiles.etc(fileName(key)).toString()));
        return keys;
    }

    static void copyCredentials(TemporalSettings settings, HostFiles host) {
        credentials(settings).forEach((key, file) -> host.put(fileName(key), HostFiles.text(file), FileAccess.API));
    }

    static Stream<String> fileNames(ClusterAccess access) {
        return FILES.entrySet().stream()
                .filter(file -> access.temporal().containsKey(file.getKey()))
                .map(Map.Entry::getValue);
    }

    /** Before any server is pointed at it. */
    static void requireReachable(TemporalSettings settings) {
        try (TemporalConnection connection = TemporalConnection.open(settings)) {
            Retention.of(connection.service(), settings.namespace());
        } catch (StatusRuntimeException e) {
            throw new StartupException(
                    "Namespace %s at %s cannot be used (%s). Create it, or correct the --temporal flags."
                            .formatted(settings.namespace(), settings.address(), e.getMessage()),
                    e);
        }
    }

    private static Map<String, Path> credentials(TemporalSettings settings) {
        Map<String, Path> files = new TreeMap<>();
        TemporalSettings.Tls tls = settings.tls();
        if (tls != null) {
            files.compute("temporal-tls-ca", (key, none) -> tls.ca());
            files.compute("temporal-tls-cert", (key, none) -> tls.cert());
            files.compute("temporal-tls-key", (key, none) -> tls.key());
            files.compute("temporal-api-key-file", (key, none) -> settings.apiKeyFile());
        }
        return files;
    }

    private static String fileName(String key) {
        return Objects.requireNonNull(FILES.get(key));
    }
}
