package berth.cli.server;

import berth.cli.config.Configuration;
import berth.cli.config.Parsers;
import berth.cli.config.PluginEndpoint;
import berth.cli.logging.LogLevel;
import berth.worker.ClusterWorker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "cluster",
        description = "Run a cluster's workflows and its controller calls. Several may run.",
        preprocessor = Configuration.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"%nExample:", "  berth worker cluster --cluster prod --controller ebs=unix:///run/csi/ebs.sock"})
final class ClusterWorkerCommand implements Callable<Integer> {
    @Option(
            names = "--controller",
            paramLabel = "NAME=ENDPOINT",
            converter = PluginEndpoint.Parser.class,
            description = "A controller plugin and its socket. Repeatable.")
    private List<PluginEndpoint> controllers = new ArrayList<>();

    @Option(
            names = "--serial-controller",
            paramLabel = "NAME",
            converter = Parsers.Name.class,
            description = "Send this controller one call at a time, for a driver that races. Repeatable.")
    private List<String> serialControllers = new ArrayList<>();

    @Option(
            names = "--rpc-timeout",
            paramLabel = "DURATION",
            converter = Parsers.PositiveDuration.class,
            description = "The deadline of each volume call in the cluster (2m).")
    private Duration rpcTimeout = ServerDefaults.RPC_TIMEOUT;

    @Option(
            names = "--fence-after",
            paramLabel = "DURATION",
            converter = Parsers.PositiveDuration.class,
            description = "Fence a node that has been unreachable this long (never). Only for storage that cuts a"
                    + " detached host off.")
    private @Nullable Duration fenceAfter;

    @Option(
            names = "--fence-command",
            paramLabel = "COMMAND",
            description =
                    "A program, with any arguments, that turns the host $BERTH_NODE off. No fence takes effect until it exits 0. Quotes group words; there is no shell.")
    private @Nullable String fenceCommand;

    @Option(
            names = "--after-restore",
            description =
                    "Temporal's database was restored: freeze the cluster before taking any request, until its hosts have reported.")
    private boolean afterRestore;

    @Mixin
    private WorkerOptions worker;

    @Mixin
    private TemporalOptions temporal;

    @Mixin
    private ProcessOptions process;

    @Override
    public Integer call() throws InterruptedException {
        process.startLogging(LogLevel.INFO, Map.of("cluster", worker.cluster().value()));
        ClusterWorker.Settings settings = new ClusterWorker.Settings(
                worker.cluster(),
                WorkerOptions.sockets(controllers, "--controller"),
                WorkerOptions.among(controllers, "--controller", serialControllers, "--serial-controller"),
                worker.pluginsDir(),
                rpcTimeout,
                fenceAfter,
                fenceCommand == null ? List.of() : Parsers.words(fenceCommand, "--fence-command"),
                afterRestore,
                worker.probeInterval(),
                worker.secretsDir(),
                temporal.secretKeys());
        worker.serve(temporal, (connection, metrics) -> ClusterWorker.start(settings, connection, metrics));
        return 0;
    }
}
