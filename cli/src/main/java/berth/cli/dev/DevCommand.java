package berth.cli.dev;

import berth.cli.config.Configuration;
import berth.cli.logging.LogLevel;
import berth.cli.server.Lifetime;
import berth.cli.server.ProcessOptions;
import berth.cli.temporal.UserFolders;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "dev",
        description = {
            "Run everything on this machine, until Ctrl-C.",
            "That is Temporal with its web UI, the API, a cluster worker, nodes node-1 and node-2, and plugin local."
        },
        preprocessor = Configuration.class,
        sortOptions = false,
        abbreviateSynopsis = true)
public final class DevCommand implements Callable<Integer> {
    @Option(
            names = "--data-dir",
            paramLabel = "FOLDER",
            description = "Where state and volumes are kept across restarts (~/.local/share/berth/dev).")
    private Path dataDir = UserFolders.data(System.getenv()).resolve("dev");

    @Mixin
    private PortOptions ports;

    @Mixin
    private ProcessOptions process;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        process.startLogging(LogLevel.WARN, Map.of("cluster", DevStack.CLUSTER));
        try (Lifetime lifetime = Lifetime.untilSignal()) {
            DevFolder folder = lifetime.start(() -> DevFolder.open(dataDir));
            DevStack.start(lifetime, folder, ports.choose(false))
                    .serve(spec.commandLine().getOut());
        }
        return 0;
    }
}
