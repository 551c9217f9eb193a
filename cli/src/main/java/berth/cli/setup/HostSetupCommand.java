package berth.cli.setup;

import berth.cli.config.Parsers;
import berth.client.rest.ClientJson;
import berth.io.StartupException;
import berth.model.rest.cluster.NodeJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What both kinds of host share: plan every file, write them, start the units, and wait for the node. */
abstract class HostSetupCommand implements Callable<Integer> {
    @Option(
            names = "--node",
            paramLabel = "NAME",
            converter = Parsers.Name.class,
            description = "This host's name in the cluster, which never changes (its host name).")
    private @Nullable String node;

    @Option(names = "--with-local", description = "Also start the built-in driver, whose volumes stay on one machine.")
    private boolean withLocal;

    @Option(names = "--dry-run", description = "Print the files and commands, but no key. Change nothing.")
    private boolean dryRun;

    @Option(names = "--root", paramLabel = "FOLDER", description = "Write the files under this folder. Start nothing.")
    private @Nullable Path root;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    CommandSpec spec;

    /** Checks the flags against what the host is already, and plans its keys. Calls {@link #record} first. */
    abstract SetupRecord plan(HostFiles files) throws IOException;

    /** Runs only on a live host, before any file is written. */
    abstract void prepare(SetupRecord setup, HostFiles files) throws IOException, InterruptedException;

    abstract List<String> nextSteps(SetupRecord setup);

    @Override
    public final Integer call() throws InterruptedException {
        Distribution distribution = Distribution.running();
        boolean live = !dryRun && root == null;
        if (live) {
            HostServices.requireUsable(distribution);
        }
        try {
            HostFiles files = new HostFiles(root == null ? Path.of("/") : root.toAbsolutePath());
            SetupRecord setup = plan(files);
            HostConfiguration configuration = new HostConfiguration(setup, distribution, files);
            configuration.plan();
            boolean podman = root == null && HostServices.isInstalled("podman");
            if (podman) {
                configuration.planPodman();
            }
            List<List<String>> commands = UnitCommands.of(
                    setup, optionalUnits(podman), files.changes().keySet());
            if (dryRun) {
                show(files, root == null ? commands : List.of());
                return 0;
            }
            if (live) {
                prepare(setup, files);
                HostServices.linkLauncher(distribution);
            }
            files.write(live && setup.control() ? HostServices.apiGroup() : null);
            files.changes().keySet().forEach(file -> say("Wrote " + files.locate(file.toString())));
            if (live) {
                start(setup, files, commands);
            }
            return 0;
        } catch (IOException e) {
            throw new StartupException("Setup stopped (" + e + "). Mend that, and repeat this command.", e);
        }
    }

    /** The record is the first file to be written, so that a setup which was cut short is known for one. */
    final SetupRecord record(boolean control, ClusterAccess access, Optional<SetupRecord> earlier, HostFiles files) {
        String name = Optional.ofNullable(node)
                .or(() -> earlier.map(SetupRecord::node))
                .orElseGet(HostSetupCommand::hostName);
        SetupRecord setup = SetupRecord.of(control, name, access);
        earlier.ifPresent(before -> before.requireSameNames(setup));
        files.put(SetupRecord.FILE, ClientJson.pretty(setup) + "\n", FileAccess.EVERYONE);
        return setup;
    }

    final void say(String line) {
        spec.commandLine().getOut().println(line);
    }

    private List<String> optionalUnits(boolean podman) {
        List<String> units = new ArrayList<>();
        if (withLocal) {
            units.add("berth-plugin-local.service");
        }
        if (podman || HostServices.isInstalled("dockerd")) {
            units.add("berth-docker-plugin.service");
        }
        return units;
    }

    private void start(SetupRecord setup, HostFiles files, List<List<String>> commands)
            throws IOException, InterruptedException {
        for (List<String> command : commands) {
            say(String.join(" ", command));
            HostServices.run(command);
        }
        NodeJson reported = new ClusterProbe(setup, files).awaitNode(withLocal);
        reported.warnings().forEach(warning -> spec.commandLine().getErr().println("berth: warning: " + warning));
        say("Node %s of cluster %s is %s."
                .formatted(setup.node(), setup.access().cluster(), reported.state()));
        nextSteps(setup).forEach(this::say);
    }

    private void show(HostFiles files, List<List<String>> commands) {
        files.changes().forEach((file, text) -> {
            boolean shown = files.isPublic(file) && !file.toString().endsWith(".crt");
            say("# Would write " + file + (shown ? ":\n" + text : ""));
        });
        commands.forEach(command -> say("# Would run: " + String.join(" ", command)));
    }

    private static String hostName() {
        return HostFiles.text(Path.of("/proc/sys/kernel/hostname")).strip().split("\\.", 2)[0];
    }
}
