package berth.cli.doctor;

import berth.cli.config.Configuration;
import berth.cli.config.Parsers;
import berth.cli.config.PluginEndpoint;
import berth.cli.config.ReadsOthersFiles;
import berth.cli.doctor.PluginCheck.Service;
import berth.cli.logging.LogLevel;
import berth.cli.server.ApiCommand;
import berth.cli.server.LocalPluginCommand;
import berth.cli.server.ProcessOptions;
import berth.cli.server.ServerDefaults;
import berth.cli.server.TemporalCommand;
import berth.cli.server.TemporalOptions;
import berth.cli.server.WorkerCommand;
import berth.io.SecretKeys;
import berth.io.StartupException;
import berth.worker.PluginFolder;
import berth.workflows.step.StepKind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "doctor",
        description = {
            "Check Temporal, the clock, plugin sockets and mount propagation.",
            "Says how to fix what it finds, and exits 1 if a check fails. It reads the configuration file of any"
                    + " of berth's servers."
        },
        preprocessor = Configuration.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"%nExample:", "  berth doctor --config /etc/berth/node.yaml"})
public final class DoctorCommand implements Callable<Integer>, ReadsOthersFiles {
    @Option(
            names = "--controller",
            paramLabel = "NAME=ENDPOINT",
            converter = PluginEndpoint.Parser.class,
            description = "A controller plugin to check. Repeatable.")
    private List<PluginEndpoint> controllers = new ArrayList<>();

    @Option(
            names = "--plugin",
            paramLabel = "NAME=ENDPOINT",
            converter = PluginEndpoint.Parser.class,
            description = "A node plugin to check. Repeatable.")
    private List<PluginEndpoint> plugins = new ArrayList<>();

    @Option(
            names = "--data-dir",
            paramLabel = "FOLDER",
            description = "A node's data folder to check (/var/lib/berth, if there is a --plugin).")
    private @Nullable Path dataDir;

    @Option(
            names = "--plugins-dir",
            paramLabel = "FOLDER",
            description =
                    "Check the plugins there: as a node's if there is a --node or --data-dir, else as controllers.")
    private @Nullable Path pluginsDir;

    @Option(names = "--node", paramLabel = "NAME", description = "Check this host as a node.")
    private @Nullable String node;

    @Option(
            names = "--endpoint",
            paramLabel = "ENDPOINT",
            converter = Parsers.Socket.class,
            description = "Check only the built-in driver at this socket.")
    private @Nullable Path localDriver;

    /** Only the file of {@code berth temporal} has this key. */
    @Option(names = "--tls-client-ca", hidden = true)
    private @Nullable Path temporalClientCa;

    @Mixin
    private TemporalOptions temporal;

    @Mixin
    private ProcessOptions process;

    @Spec
    private CommandSpec spec;

    @Override
    public List<CommandSpec> others() {
        List<CommandSpec> servers = new ArrayList<>();
        List.of(new ApiCommand(), new LocalPluginCommand(), new TemporalCommand())
                .forEach(one -> servers.add(CommandSpec.forAnnotatedObject(one)));
        new CommandLine(new WorkerCommand())
                .getSubcommands()
                .values()
                .forEach(one -> servers.add(one.getCommandSpec()));
        return servers;
    }

    @Override
    public Integer call() {
        process.startLogging(LogLevel.ERROR, Map.of());
        List<CheckResult> results = check();
        results.forEach(result -> spec.commandLine().getOut().println(result.render()));
        return results.stream().anyMatch(result -> result.verdict() == CheckResult.Verdict.FAIL) ? 1 : 0;
    }

    private List<CheckResult> check() {
        if (localDriver != null) {
            PluginEndpoint local = new PluginEndpoint("local", localDriver);
            return List.of(PluginCheck.run(local, Service.CONTROLLER), PluginCheck.run(local, Service.NODE));
        }
        if (temporalClientCa != null) {
            return List.of(CheckResult.warn(
                    "Temporal",
                    "not checked, since its own file has no client's certificate.",
                    "Check it as a client: berth doctor --config /etc/berth/node.yaml"));
        }
        List<CheckResult> results = new ArrayList<>();
        try {
            results.addAll(TemporalCheck.run(temporal.settings()));
        } catch (StartupException e) {
            results.add(CheckResult.fail("Temporal", "its settings cannot be used.", String.valueOf(e.getMessage())));
        }
        boolean isNode = node != null || dataDir != null || !plugins.isEmpty();
        if (pluginsDir != null) {
            Path sockets = pluginsDir;
            PluginFolder folder = new PluginFolder(sockets, isNode ? StepKind.Side.NODE : StepKind.Side.CONTROLLER);
            List<PluginEndpoint> found = isNode ? plugins : controllers;
            folder.scan().forEach((name, entry) -> found.add(new PluginEndpoint(name.value(), entry.socket())));
            folder.withoutSockets()
                    .forEach(name -> results.add(CheckResult.fail(
                            "Plugin " + name,
                            sockets.resolve(name) + " has no socket.",
                            "Start the driver: systemctl status berth-plugin-" + name)));
        }
        controllers.forEach(endpoint -> results.add(PluginCheck.run(endpoint, Service.CONTROLLER)));
        plugins.forEach(endpoint -> results.add(PluginCheck.run(endpoint, Service.NODE)));
        if (isNode) {
            List<PluginEndpoint> running = plugins.stream()
                    .filter(plugin -> Files.exists(plugin.socket()))
                    .toList();
            results.addAll(FolderCheck.run(dataDir == null ? ServerDefaults.NODE_DATA : dataDir, running));
        }
        Path keyFile = temporal.secretKeyFile();
        if (keyFile != null) {
            results.add(checkKeys(keyFile));
        }
        return results;
    }

    private static CheckResult checkKeys(Path file) {
        try {
            SecretKeys.load(file);
            return CheckResult.ok("Secret key", file + " is valid.");
        } catch (StartupException e) {
            return CheckResult.fail("Secret key", file + " cannot be used.", String.valueOf(e.getMessage()));
        }
    }
}
