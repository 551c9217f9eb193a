package berth.cli.chaos;

import berth.cli.e2e.Stacks;
import berth.testkit.chaos.ChaosRun;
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
    private int operations = 5000;

    @Option(names = "--kills", description = "Processes to end with kill -9, reboots included.")
    private int kills = 100;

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
        if (operations < 1 || tenants < 1 || kills < 0) {
            throw new CommandLine.ParameterException(
                    spec.commandLine(), "--operations and --tenants must be 1 or more, and --kills 0 or more.");
        }
        try (Stack stack = Stacks.start()) {
            Tally tally = ChaosRun.run(stack, new ChaosRun.Plan(seed, operations, kills, tenants), System.out);
            return tally.violations().isEmpty() ? 0 : 1;
        }
    }
}
