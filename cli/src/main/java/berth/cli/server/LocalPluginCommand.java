package berth.cli.server;

import berth.cli.config.Configuration;
import berth.cli.config.Parsers;
import berth.cli.logging.LogLevel;
import berth.io.StartupException;
import berth.localcsi.LocalPlugin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "local",
        description = "Run the built-in CSI driver, whose volumes are folders or disk images.",
        preprocessor = Configuration.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "%nExample:",
            "  berth plugin local --endpoint /run/berth/local.sock \\",
            "    --root /var/lib/berth-local --node-id host-1"
        })
public final class LocalPluginCommand implements Callable<Integer> {
    @Option(
            names = "--endpoint",
            required = true,
            paramLabel = "ENDPOINT",
            converter = Parsers.Socket.class,
            description = "The socket to serve: unix:///path, or a path.")
    private Path endpoint;

    @Option(names = "--root", required = true, paramLabel = "FOLDER", description = "Where the volumes are kept.")
    private Path root;

    @Option(names = "--node-id", required = true, paramLabel = "ID", description = "This host's name to the driver.")
    private String nodeId;

    @Mixin
    private ProcessOptions process;

    @Override
    public Integer call() throws InterruptedException {
        process.startLogging(LogLevel.INFO, Map.of("node", nodeId));
        try (Lifetime lifetime = Lifetime.untilSignal()) {
            LocalPlugin plugin =
                    lifetime.start(() -> start(endpoint, root.toAbsolutePath().normalize(), nodeId));
            LoggerFactory.getLogger(LocalPluginCommand.class)
                    .info("Serving the volumes in {} on {}. {}", root, endpoint, howVolumesAppear(plugin));
            lifetime.serve();
        }
        return 0;
    }

    public static String howVolumesAppear(LocalPlugin plugin) {
        return plugin.usesSymlinks()
                ? "Plugin local makes symbolic links, since this user may not mount."
                : "Plugin local makes bind mounts.";
    }

    public static LocalPlugin start(Path socket, Path root, String nodeId) {
        try {
            return LocalPlugin.start(socket, root, nodeId);
        } catch (IOException e) {
            throw new StartupException(String.valueOf(e.getMessage()), e);
        }
    }
}
