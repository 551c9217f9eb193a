package berth.cli.chaos;

import berth.cli.e2e.Stacks;
import berth.testkit.chaos.ChaosRun;
import berth.testkit.chaos.RestoreRun;
import berth.testkit.chaos.Tally;
import berth.testkit.stack.Stack;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What {@code testkit/chaos} runs. */
@Command(
        name = "testkit/chaos",
        description = "Drives real berth processes with random requests and faults. Exits with 1 on any violation.",
        showDefaultValues = true,
        sortOptions = false)
public final class ChaosCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(names = "--seed", description = "Fixes every random choice.")
    private long seed = 1;

    @Option(names = "--operations", description = "Changes that the API must acknowledge.")
    private int operations = 10_000;

    @Option(names = "--kills", description = "Processes to end with kill -9, besides fences and reboots.")
    private int kills = 50;

    @Option(names = "--outages", description = "Fences, and as many drains and as many reboots.")
    private int outages = 50;

    @Option(
            names = "--restores",
            description = "In place of kills and outages, put Temporal's database back this many times.")
    private int restores;

    @Option(names = "--nodes", description = "Node workers. Outages overlap on all but two.")
    private int nodes = 5;

    @Option(names = "--tenants", description = "Volumes in use at once, each by a client of its own.")
    private int tenants = 32;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    private boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new ChaosCommand()).execute(arguments));
    }

    @Override
    public Integer call() {
        if (operations < 1 || tenants < 1 || nodes < 1 || kills < 0 || outages < 0 || (restores > 0 && nodes < 2)) {
            throw new CommandLine.ParameterException(
                    spec.commandLine(),
                    "--operations, --tenants and --nodes must be 1 or more, and --kills and --outages 0 or more. --restores needs 2 nodes.");
        }
        try (Stack stack = Stacks.start()) {
            Tally tally = restores > 0
                    ? RestoreRun.run(stack, new RestoreRun.Plan(seed, restores, tenants, nodes), System.out)
                    : ChaosRun.run(
                            stack, new ChaosRun.Plan(seed, operations, kills, outages, tenants, nodes), System.out);
            return tally.violations().isEmpty() ? 0 : 1;
        }
    }
}
