package berth.cli.dev;

import berth.cli.config.Configuration;
import berth.cli.logging.LogLevel;
import berth.cli.server.Lifetime;
import berth.cli.server.ProcessOptions;
import berth.io.StartupException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = {
            "Watch a volume move between two nodes, with its data.",
            "Runs \"berth dev\" in a temporary folder, on other ports if the usual ones are taken."
        },
        preprocessor = Configuration.class,
        sortOptions = false,
        abbreviateSynopsis = true)
public final class DemoCommand implements Callable<Integer> {
    @Option(names = "--keep", description = "Stay up afterwards, until Ctrl-C, to look at the traces.")
    private boolean keep;

    @Mixin
    private PortOptions portOptions;

    @Mixin
    private ProcessOptions process;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        PrintWriter out = spec.commandLine().getOut();
        StepPrinter steps = new StepPrinter(out);
        process.startLogging(LogLevel.WARN, Map.of("cluster", DevStack.CLUSTER));
        PortOptions.Ports ports = portOptions.choose(true);
        out.println("Starting Temporal, the API, a cluster worker and two nodes...");
        try (Lifetime lifetime = Lifetime.untilSignal()) {
            Path scratch = createScratch();
            lifetime.onClose(() -> remove(scratch));
            DevStack stack = DevStack.start(lifetime, lifetime.start(() -> DevFolder.open(scratch)), ports);
            steps.done("Started. " + stack.howVolumesAppear());

            DemoScript script = new DemoScript(stack.api(), steps);
            lifetime.onClose(script::detachWhatIsLeft);
            String trace = script.run();
            if (keep) {
                out.println("\nEvery call is in the volume's trace: " + trace + "\n");
                stack.serve(out);
            }
        }
        steps.done("Stopped everything and cleaned up.");
        out.println("Next: \"berth demo --keep\" shows the trace, and \"berth dev\" keeps its state.");
        return 0;
    }

    private static Path createScratch() {
        try {
            return Files.createTempDirectory("berth-demo-");
        } catch (IOException e) {
            throw new StartupException(
                    "Cannot write in " + System.getProperty("java.io.tmpdir") + ". Set TMPDIR to another folder.", e);
        }
    }

    private void remove(Path scratch) throws IOException {
        if (!ScratchFolder.delete(scratch)) {
            spec.commandLine().getErr().println("berth: " + scratch + " is kept, since a volume is mounted in it.");
        }
    }
}
