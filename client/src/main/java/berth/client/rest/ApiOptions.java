package berth.client.rest;

import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A picocli mixin: where the API is, and who asks. A flag wins over its variable; an empty variable is unset. */
public final class ApiOptions {
    private static final String DEFAULT_API = "http://127.0.0.1:7070";

    @Option(
            names = "--api",
            paramLabel = "URL",
            order = 90,
            description = "The API's address (BERTH_API; " + DEFAULT_API + ").")
    private @Nullable String api;

    @Option(names = "--cluster", paramLabel = "NAME", order = 91, description = "The cluster (BERTH_CLUSTER; default).")
    private @Nullable String cluster;

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            order = 92,
            description = "A bearer token. Prefer BERTH_TOKEN, which other users cannot see.")
    private @Nullable String token;

    @Option(
            names = "--ca-cert",
            paramLabel = "FILE",
            order = 93,
            description = "The PEM certificates to trust for HTTPS (BERTH_CA_CERT; the system's).")
    private @Nullable String caCert;

    private final Map<String, String> environment;

    public ApiOptions() {
        this(System.getenv());
    }

    ApiOptions(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Opens no connection yet. Throws {@link InvalidInputException} if a setting is malformed. */
    public ApiClient connect() {
        String bearer = setting(token, "BERTH_TOKEN");
        if (bearer != null && !bearer.matches("[!-~]+")) {
            throw new InvalidInputException("The token has a space or a character outside ASCII in it. Give exactly"
                    + " what `berth token create` printed.");
        }
        String trusted = setting(caCert, "BERTH_CA_CERT");
        String address = address(Objects.requireNonNullElse(setting(api, "BERTH_API"), DEFAULT_API), trusted != null);
        return new ApiClient(
                address,
                Names.require(Objects.requireNonNullElse(setting(cluster, "BERTH_CLUSTER"), "default"), "Cluster"),
                bearer,
                trusted == null || !address.startsWith("https")
                        ? null
                        : TrustedCertificates.trusting(Path.of(trusted)));
    }

    /** The flags that a suggested command needs to reach the same cluster. Never the token. */
    public List<String> flagsGiven() {
        List<String> flags = new ArrayList<>();
        if (api != null) {
            flags.addAll(List.of("--api", api));
        }
        if (cluster != null) {
            flags.addAll(List.of("--cluster", cluster));
        }
        if (caCert != null) {
            flags.addAll(List.of("--ca-cert", caCert));
        }
        return flags;
    }

    private @Nullable String setting(@Nullable String flag, String variable) {
        String value = flag != null ? flag : environment.get(variable);
        return value == null || value.isBlank() ? null : value.strip();
    }

    private static String address(String text, boolean secure) {
        URI uri;
        try {
            uri = new URI(text.contains("://") ? text : (secure ? "https://" : "http://") + text)
                    .parseServerAuthority();
        } catch (URISyntaxException e) {
            throw badAddress();
        }
        String scheme = Objects.requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
        if (!(scheme.equals("http") || scheme.equals("https"))
                || uri.getHost() == null
                || uri.getPort() > 65_535
                || uri.getUserInfo() != null
                || uri.getQuery() != null
                || uri.getFragment() != null) {
            throw badAddress();
        }
        return scheme + "://" + uri.getRawAuthority() + uri.getRawPath().replaceAll("/+$", "");
    }

    // The address is not quoted, since a password may be what is wrong with it.
    private static InvalidInputException badAddress() {
        return new InvalidInputException(
                "--api or BERTH_API is not an address. Write it like " + DEFAULT_API + ", with no user or query.");
    }
}
