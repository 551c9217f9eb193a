package berth.cli;

import berth.cli.dev.DemoCommand;
import berth.cli.dev.DevCommand;
import berth.cli.doctor.DoctorCommand;
import berth.cli.server.ApiCommand;
import berth.cli.server.LocalPluginCommand;
import berth.cli.server.TemporalCommand;
import berth.cli.server.TokenCommand;
import berth.cli.server.WorkerCommand;
import berth.cli.setup.SetupCommand;
import berth.client.ClientCommands;
import berth.client.docker.DockerPluginCommand;
import berth.client.run.AwaitDetachCommand;
import berth.client.run.RunCommand;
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
        Map<String, Supplier<?>> commands = byName(args);
        commands.forEach((name, command) -> {
            if (name.equals(first) || !commands.containsKey(first)) {
                root.addSubcommand(name, command.get());
            }
        });
        return root;
    }

    // Lambdas, since a constructor reference would load every command's class at once.
    private static Map<String, Supplier<?>> byName(List<String> args) {
        Map<String, Supplier<?>> commands = new LinkedHashMap<>();
        commands.put("demo", () -> new DemoCommand());
        commands.put("dev", () -> new DevCommand());
        commands.put("setup", () -> new SetupCommand());
        commands.putAll(ClientCommands.byName());
        Supplier<?> plugins = commands.get("plugin");
        if (plugins != null) {
            commands.put("plugin", () -> withLocalPlugin(plugins.get(), args));
        }
        commands.put("run", () -> new RunCommand());
        commands.put("docker-plugin", () -> new DockerPluginCommand());
        commands.put("await-detach", () -> new AwaitDetachCommand());
        commands.put("temporal", () -> new TemporalCommand());
        commands.put("api", () -> new ApiCommand());
        commands.put("worker", () -> new WorkerCommand());
        commands.put("token", () -> new TokenCommand());
        commands.put("doctor", () -> new DoctorCommand());
        commands.put("completion", () -> new CompletionCommand());
        return commands;
    }

    /** The one group that has both client commands and a server. */
    private static CommandLine withLocalPlugin(Object clientGroup, List<String> args) {
        CommandLine group = clientGroup instanceof CommandLine built ? built : new CommandLine(clientGroup);
        boolean asksClient = args.size() > 1 && group.getSubcommands().containsKey(args.get(1));
        return asksClient ? group : group.addSubcommand(new LocalPluginCommand());
    }
}
