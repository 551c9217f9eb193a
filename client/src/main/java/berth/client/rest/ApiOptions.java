package berth.client.rest;

import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * A picocli mixin: where the API is, and who asks. A flag wins over its variable, that over the user's context, and that over the host's defaults; an
 * empty variable is unset.
 */
public final class ApiOptions {
    public static final String HOW_TO_GIVE_A_TOKEN =
            "Give a token with --token-file, BERTH_TOKEN_FILE, BERTH_TOKEN or --token.";

    private static final String TOKEN = "BERTH_TOKEN";
    private static final String TOKEN_FILE = "BERTH_TOKEN_FILE";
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
            description = "A bearer token. Other users can see a flag, so prefer --token-file or BERTH_TOKEN.")
    private @Nullable String token;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            order = 93,
            description = "A file with the token (BERTH_TOKEN_FILE, which wins over BERTH_TOKEN).")
    private @Nullable String tokenFile;

    @Option(
            names = "--ca-cert",
            paramLabel = "FILE",
            order = 94,
            description = "The PEM certificates to trust for HTTPS (BERTH_CA_CERT; the system's).")
    private @Nullable String caCert;

    @Option(
            names = "--use-context",
            paramLabel = "NAME",
            order = 95,
            description = "Take those four from a context, and not from variables (BERTH_CONTEXT; the current one).")
    private @Nullable String context;

    private final Map<String, String> environment;
    private final Path hostDefaults;

    public ApiOptions() {
        this(System.getenv(), HostDefaults.FILE);
    }

    ApiOptions(Map<String, String> environment, Path hostDefaults) {
        this.environment = environment;
        this.hostDefaults = hostDefaults;
    }

    /** Opens no connection yet. Throws {@link InvalidInputException} if a setting is malformed. */
    public ApiClient connect() {
        String bearer = bearer();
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

    /** This host's node: {@code given}, or else {@code BERTH_NODE} or the host's default. */
    public String node(@Nullable String given) {
        String node = setting(given, "BERTH_NODE");
        if (node == null) {
            throw new InvalidInputException("Name this host's node with --node or BERTH_NODE.");
        }
        return Names.require(node, "--node");
    }

    /** The flags that a suggested command needs to reach the same cluster. Never the token. */
    public List<String> flagsGiven() {
        List<String> flags = new ArrayList<>();
        if (context != null) {
            flags.addAll(List.of("--use-context", context));
        }
        if (api != null) {
            flags.addAll(List.of("--api", api));
        }
        if (cluster != null) {
            flags.addAll(List.of("--cluster", cluster));
        }
        if (caCert != null) {
            flags.addAll(List.of("--ca-cert", caCert));
        }
        if (tokenFile != null) {
            flags.addAll(List.of("--token-file", tokenFile));
        }
        return flags;
    }

    /** The variables that a user's command must not inherit: once a token file is named, both ways to the token. */
    public List<String> privateVariables() {
        return setting(tokenFile, TOKEN_FILE) == null ? List.of() : List.of(TOKEN, TOKEN_FILE);
    }

    /** The environment in which another of berth's own processes connects as this one does. It may hold the token. */
    public Map<String, String> asVariables() {
        Map<String, String> variables = new HashMap<>();
        String file = tokenFileInUse();
        variables.compute("BERTH_API", (name, none) -> setting(api, name));
        variables.compute("BERTH_CLUSTER", (name, none) -> setting(cluster, name));
        variables.compute("BERTH_CA_CERT", (name, none) -> setting(caCert, name));
        variables.compute(file == null ? TOKEN : TOKEN_FILE, (name, none) -> file == null ? bearer() : file);
        return variables;
    }

    private @Nullable String bearer() {
        if (token != null && tokenFile != null) {
            throw new InvalidInputException("Give --token or --token-file, not both.");
        }
        String file = tokenFileInUse();
        if (file != null && file.equals(hostDefault(TOKEN_FILE)) && !Files.isReadable(Path.of(file))) {
            throw new InvalidInputException(
                    "This user cannot read the host's token, " + file + ", which is for root. " + HOW_TO_GIVE_A_TOKEN);
        }
        return file == null ? setting(token, TOKEN) : BearerTokenFile.read(file);
    }

    private @Nullable String tokenFileInUse() {
        return token != null ? null : setting(tokenFile, TOKEN_FILE);
    }

    private @Nullable String setting(@Nullable String flag, String variable) {
        boolean connects = variable.equals(TOKEN) || Contexts.SETTINGS.containsKey(variable);
        String value = stripped(flag != null ? flag : connects && context != null ? null : environment.get(variable));
        if (value != null || flag != null) {
            return value;
        }
        Map<String, String> named = connects ? contextSettings() : null;
        if (named == null) {
            return hostDefault(variable);
        }
        boolean ownToken = context == null && stripped(environment.get(TOKEN)) != null;
        return variable.equals(TOKEN) || (ownToken && variable.equals(TOKEN_FILE))
                ? null
                : named.get(Contexts.SETTINGS.get(variable));
    }

    /** A context's token goes to another API only if the same command line names both. */
    private @Nullable Map<String, String> contextSettings() {
        if (context == null && (api != null || stripped(environment.get("BERTH_API")) != null)) {
            return null;
        }
        Contexts contexts = Contexts.read(environment);
        String name = context != null ? context : stripped(environment.getOrDefault("BERTH_CONTEXT", ""));
        String chosen = name != null ? name : contexts.current();
        return chosen == null ? null : contexts.settingsOf(chosen);
    }

    /** The host's token is for the host's API alone, and yields to any token of the user's. */
    private @Nullable String hostDefault(String variable) {
        boolean ownApi = api != null || stripped(environment.get("BERTH_API")) != null;
        boolean ownToken = token != null || stripped(environment.get(TOKEN)) != null;
        return ownApi || (ownToken && variable.equals(TOKEN_FILE))
                ? null
                : stripped(HostDefaults.read(hostDefaults).getProperty(variable));
    }

    private static @Nullable String stripped(@Nullable String value) {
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
