package berth.cli.setup;

import berth.cli.config.Address;
import berth.cli.server.ServerDefaults;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.bouncycastle.util.IPAddress;

/**
 * How every host reaches the cluster.
 *
 * @param address the control host's name or IP address
 * @param temporal the configuration keys of a Temporal that runs elsewhere; none for the control host's own
 */
public record ClusterAccess(String cluster, String address, Map<String, String> temporal) {
    static final List<String> TEMPORAL_KEYS = List.of(
            "temporal",
            "namespace",
            "temporal-tls",
            "temporal-tls-ca",
            "temporal-tls-cert",
            "temporal-tls-key",
            "temporal-tls-server-name",
            "temporal-api-key-file");

    /** As TLS clients take it: no underscore, and a last label that is no number. */
    private static final Pattern HOST_NAME =
            Pattern.compile("(?i)(?=.{1,253}$)([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\\.)*[a-z]([a-z0-9-]{0,61}[a-z0-9])?");

    public ClusterAccess {
        Names.require(cluster, "--cluster");
        if (!IPAddress.isValid(address) && !HOST_NAME.matcher(address).matches()) {
            throw new InvalidInputException("--address " + InvalidInputException.quote(address)
                    + " is no host name or IP address. Write it like berth.example.com or 10.0.0.5, with no port.");
        }
        if (!TEMPORAL_KEYS.containsAll(temporal.keySet())) {
            throw new InvalidInputException("Temporal's settings are not all among " + TEMPORAL_KEYS + ".");
        }
    }

    boolean hasOwnTemporal() {
        return temporal.isEmpty();
    }

    /** {@code control} is where this host finds the control host. */
    Map<String, String> temporalSettings(String control) {
        return hasOwnTemporal()
                ? Map.of(
                        "temporal", new Address(control, ServerDefaults.TEMPORAL_PORT).toString(),
                        "namespace", "berth",
                        "temporal-tls-ca", HostFiles.etc("ca.crt").toString(),
                        "temporal-tls-cert",
                                HostFiles.etc("temporal-client.crt").toString(),
                        "temporal-tls-key", HostFiles.etc("temporal-client.key").toString())
                : temporal;
    }
}
