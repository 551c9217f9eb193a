package berth.cli.server;

import berth.cli.config.Configuration;
import berth.cli.config.Parsers;
import berth.cli.config.PluginEndpoint;
import berth.cli.logging.LogLevel;
import berth.model.id.NodeId;
import berth.worker.NodeWorker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "node",
        description = "Run one host's node calls. Stopping it unmounts nothing.",
        preprocessor = Configuration.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"%nExample:", "  berth worker node --cluster prod --node n1 --plugin ebs=/run/csi/ebs.sock"})
final class NodeWorkerCommand implements Callable<Integer> {
    // No default: a host name that changes, as a container's does, would strand the attachments of the old one.
    @Option(
            names = "--node",
            required = true,
            paramLabel = "NAME",
            converter = Parsers.Name.class,
            description = "This host's name in the cluster. It must never change.")
    private String node;

    @Option(
            names = "--data-dir",
            paramLabel = "FOLDER",
            description = "Where volumes are mounted (${DEFAULT-VALUE}). Plugins must see it at the same path.")
    private Path dataDir = ServerDefaults.NODE_DATA;

    @Option(
            names = "--plugin",
            paramLabel = "NAME=ENDPOINT",
            converter = PluginEndpoint.Parser.class,
            description = "A node plugin and its socket. Repeatable.")
    private List<PluginEndpoint> plugins = new ArrayList<>();

    @Option(
            names = "--node-only",
            paramLabel = "NAME",
            converter = Parsers.Name.class,
            description = "Use this plugin without the controller that it advertises. Repeatable.")
    private List<String> nodeOnly = new ArrayList<>();

    @Option(
            names = "--boot-id-file",
            paramLabel = "FILE",
            description = "A file that changes at each boot (the kernel's).")
    private Path bootIdFile = ServerDefaults.BOOT_ID_FILE;

    @Option(
            names = "--stats-interval",
            paramLabel = "DURATION",
            converter = Parsers.PositiveDuration.class,
            description = "How often it reads how full each volume is (1m).")
    private Duration statsInterval = ServerDefaults.STATS_INTERVAL;

    @Mixin
    private WorkerOptions worker;

    @Mixin
    private TemporalOptions temporal;

    @Mixin
    private ProcessOptions process;

    @Override
    public Integer call() throws InterruptedException {
        process.startLogging(LogLevel.INFO, Map.of("cluster", worker.cluster().value(), "node", node));
        NodeWorker.Settings settings = new NodeWorker.Settings(
                worker.cluster(),
                new NodeId(node),
                dataDir.toAbsolutePath().normalize(),
                WorkerOptions.sockets(plugins, "--plugin"),
                WorkerOptions.among(plugins, "--plugin", nodeOnly, "--node-only"),
                worker.pluginsDir(),
                bootIdFile,
                worker.probeInterval(),
                worker.secretsDir(),
                temporal.secretKeys(),
                statsInterval);
        worker.serve(temporal, (connection, metrics) -> NodeWorker.start(settings, connection, metrics));
        return 0;
    }
}
