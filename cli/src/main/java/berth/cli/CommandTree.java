package berth.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;

/** Builds only the command that was asked for, so that a client command loads no server class. */
final class CommandTree {
    private CommandTree() {}

    /** The whole tree if {@code args} name no command, for help and suggestions. */
    static CommandLine reachableBy(List<String> args) {
        CommandLine root = new CommandLine(new BerthCommand());
        String first = args.isEmpty() ? "" : args.get(0);
        if (first.equals("--version")) {
            return root;
        }
        Map<String, Supplier<?>> commands = byName();
        commands.forEach((name, command) -> {
            if (name.equals(first) || !commands.containsKey(first)) {
                root.addSubcommand(name, command.get());
            }
        });
        return root;
    }

    // Lambdas, since a constructor reference would load its class here and now.
    private static Map<String, Supplier<?>> byName() {
        Map<String, Supplier<?>> commands = new LinkedHashMap<>();
        commands.put("completion", () -> new CompletionCommand());
        return commands;
    }
}
