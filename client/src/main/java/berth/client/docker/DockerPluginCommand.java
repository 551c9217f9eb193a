package berth.client.docker;

import berth.client.docker.counts.HostIdentity;
import berth.client.docker.names.VolumeNames;
import berth.client.host.HostTags;
import berth.client.output.TerminalText;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiOptions;
import berth.model.text.Booleans;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth docker-plugin}. */
@Command(
        name = "docker-plugin",
        description = "Serve berth's volumes to Docker or Podman on this host.",
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        footerHeading = "%nExamples:%n",
        footer = {
            "  berth docker-plugin --socket /run/docker/plugins/berth.sock --node node-1",
            "  docker volume create -d berth -o plugin=local -o size=10GiB db"
        })
public final class DockerPluginCommand implements Callable<Integer> {
    @Option(
            names = "--socket",
            paramLabel = "PATH",
            required = true,
            order = 1,
            description = "The socket to serve. Docker finds /run/docker/plugins/berth.sock as driver berth.")
    private String socket = "";

    @Option(
            names = "--node",
            paramLabel = "NODE",
            order = 2,
            defaultValue = "${env:BERTH_NODE}",
            description = "This host's node (BERTH_NODE).")
    private @Nullable String node;

    @Option(
            names = "--default-plugin",
            paramLabel = "NAME",
            order = 3,
            defaultValue = "${env:BERTH_DEFAULT_PLUGIN}",
            description = "The CSI plugin of a volume made without -o plugin (BERTH_DEFAULT_PLUGIN).")
    private @Nullable String defaultPlugin;

    @Option(
            names = "--default-class",
            paramLabel = "NAME",
            order = 4,
            defaultValue = "${env:BERTH_DEFAULT_CLASS}",
            description = "The class of a volume made without -o class (BERTH_DEFAULT_CLASS).")
    private @Nullable String defaultClass;

    @Option(
            names = "--hide-others",
            paramLabel = "true|false",
            arity = "0..1",
            order = 5,
            fallbackValue = "true",
            defaultValue = "${env:BERTH_HIDE_OTHERS}",
            description = "A Remove only hides, on this host, a volume that was made elsewhere (BERTH_HIDE_OTHERS).")
    private @Nullable String hideOthers;

    @Option(
            names = "--data-dir",
            paramLabel = "FOLDER",
            order = 6,
            description = "Keeps the mount counts and volume names (the socket's path, with .data added).")
    private @Nullable Path dataDir;

    @Option(
            names = "--wait",
            paramLabel = "DURATION",
            order = 7,
            description = "How long a Mount or a Create may take, from 1s to 10m (100s). Docker waits 2m.")
    private String wait = "100s";

    @Option(
            names = "--boot-id-file",
            paramLabel = "FILE",
            order = 8,
            description = "A file whose text changes at each boot (the kernel's).")
    private Path bootIdFile = HostTags.KERNEL_BOOT_ID;

    @Mixin
    private final ApiOptions connection = new ApiOptions();

    @Option(
            names = {"-h", "--help"},
            order = 99,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Override
    public Integer call() throws InterruptedException {
        ApiClient api = connection.connect();
        DockerPlugin.Settings settings = settings(api.cluster());
        DockerPlugin plugin = new DockerPlugin(settings, api, DockerPluginCommand::log);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(plugin), "berth-stop"));
        log("Serving the volumes of cluster " + api.cluster() + " for node " + node + " on " + settings.socket() + ".");
        new CountDownLatch(1).await();
        return 0;
    }

    private DockerPlugin.Settings settings(String cluster) {
        if (node == null || node.isEmpty()) {
            throw new InvalidInputException("Name this host's node with --node or BERTH_NODE.");
        }
        Duration callTimeout = Durations.parse(wait, "--wait");
        if (callTimeout.toSeconds() < 1 || callTimeout.compareTo(ApiClient.LONGEST_WAIT) > 0) {
            throw new InvalidInputException("--wait must be from 1s to 10m.");
        }
        String typed = socket.replaceFirst("^unix://", "");
        if (typed.isBlank()) {
            throw new InvalidInputException("--socket is empty. Give a path, such as /run/docker/plugins/berth.sock.");
        }
        Path path = Path.of(typed).toAbsolutePath();
        return new DockerPlugin.Settings(
                path,
                Objects.requireNonNullElse(dataDir, Path.of(path + ".data")),
                HostIdentity.identify(cluster, Names.require(node, "--node"), bootIdFile),
                nameOrNull(defaultPlugin, "--default-plugin"),
                nameOrNull(defaultClass, "--default-class"),
                hideOthers != null
                        && !hideOthers.isBlank()
                        && Booleans.parse(hideOthers, "--hide-others or BERTH_HIDE_OTHERS"),
                callTimeout,
                VolumeNames.REFRESH_EVERY);
    }

    private static @Nullable String nameOrNull(@Nullable String given, String flag) {
        return given == null || given.isEmpty() ? null : Names.require(given, flag);
    }

    private static void stop(DockerPlugin plugin) {
        log("Stopping. Containers keep their volumes.");
        plugin.close();
        // A signal is the normal way to end.
        Runtime.getRuntime().halt(0);
    }

    private static void log(String line) {
        System.err.println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + TerminalText.printable(line));
    }
}
