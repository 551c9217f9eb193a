package berth.cli.bench;

import berth.cli.e2e.Stacks;
import berth.testkit.os.Folders;
import berth.testkit.os.Programs;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TemporalServer;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What {@code testkit/bench} runs. */
@Command(
        name = "testkit/bench",
        description = "Measures berth through REST on real processes. Progress goes to standard error.",
        sortOptions = false)
public final class BenchCommand implements Callable<Integer> {
    private static final int SCHEMA = 1;

    /** In the order in which they run: those that need a small or a quiet cluster come first. */
    private final Map<String, Section> sections = new LinkedHashMap<>();

    private final Instant began = Instant.now();

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "SECTION", description = "Those that docs/testing.md lists. All by default.")
    private List<String> chosen = new ArrayList<>();

    @Option(names = "--scale", paramLabel = "F", description = "Multiplies every count. 1 by default.")
    private double scale = 1;

    @Option(names = "--json", paramLabel = "FILE", description = "Write the figures here, after each section.")
    private Path json;

    @Option(names = "--chart", paramLabel = "FILE", description = "Draw the sections cycles and scale here, as SVG.")
    private Path chart;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    private boolean help;

    private BenchCommand() {
        sections.put("latency", new LatencySection());
        sections.put("cost", new CostSection());
        sections.put("nomad", new NomadSection());
        sections.put("client", new ClientSection());
        sections.put("idle", new IdleSection());
        sections.put("host", new HostSection());
        sections.put("crowd", new CrowdSection());
        sections.put("drain", new DrainSection());
        sections.put("cycles", new CyclesSection());

        sections.put("burst", new BurstSection());
        sections.put("schedule", new ScheduleSection());
        sections.put("scale", new ScaleSection());
        sections.put("console", new ConsoleSection());
        sections.put("fleet", new FleetSection());
        sections.put("recovery", new RecoverySection());
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new BenchCommand()).execute(arguments));
    }

    @Override
    public Integer call() {
        checkArguments();
        Figures figures = new Figures(this::say);
        Programs.run(Path.of(System.getProperty("berth.root"), "berth").toString(), "prepare");
        try (Stack stack = Stacks.start(TemporalServer.PRODUCTION_LIMITS, false)) {
            try {
                measure(new BenchCluster(stack, scale, this::say), figures);
                return 0;
            } catch (AssertionError | RuntimeException e) {
                say("Failed: " + e + "\nLogs, CSI calls and Temporal's database: " + stack.keepEvidence());
                return 1;
            } finally {
                figures.all(List.copyOf(sections.keySet())).forEach(figure -> System.out.println(figure.row()));
            }
        }
    }

    private void checkArguments() {
        if (!sections.keySet().containsAll(chosen)) {
            throw new CommandLine.ParameterException(spec.commandLine(), "The sections are " + sections.keySet() + ".");
        }
        if (!(scale > 0 && scale <= 10)) {
            throw new CommandLine.ParameterException(spec.commandLine(), "--scale must be above 0, and at most 10.");
        }
        for (Path file : Stream.of(json, chart).flatMap(Stream::ofNullable).toList()) {
            if (!Files.isWritable(file.toAbsolutePath().getParent())) {
                throw new CommandLine.ParameterException(
                        spec.commandLine(), "Cannot write in the folder of " + file + ".");
            }
        }
        if (!chosen.isEmpty()) {
            sections.keySet().retainAll(chosen);
        }
    }

    private void measure(BenchCluster bench, Figures figures) {
        bench.warmUp();
        sections.forEach((name, section) -> {
            say("section " + name);
            figures.enter(name);
            section.run(bench, figures);
            save(figures);
        });
        if (!bench.stack.breaches().isEmpty()) {
            throw new AssertionError("The driver saw " + bench.stack.breaches());
        }
    }

    private void save(Figures figures) {
        if (json != null) {
            Map<String, Object> report = new LinkedHashMap<>();
            report.put("schema", SCHEMA);
            report.put("began", began.toString());
            report.put("scale", scale);
            report.put("cores", Runtime.getRuntime().availableProcessors());
            report.put("java", Runtime.version().toString());
            report.put("figures", figures.all(List.copyOf(sections.keySet())));
            report.put("curves", figures.curves());
            Folders.write(json, new ObjectMapper().valueToTree(report).toPrettyString() + "\n");
        }
        if (chart != null) {
            Folders.write(chart, Chart.draw(figures.curves()));
        }
    }

    private void say(String message) {
        System.err.printf("%4d s  %s%n", Duration.between(began, Instant.now()).toSeconds(), message);
    }
}
