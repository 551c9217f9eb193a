package berth.client;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The top-level client commands. Each prints its own errors and returns its exit code. */
public final class ClientCommands {
    private ClientCommands() {}

    /** Picocli command objects by name, in the order of the help. None is built until it is asked for. */
    public static Map<String, Supplier<Object>> byName() {
        // Lambdas, since a constructor reference would load its class here and now.
        Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
        commands.put("volume", () -> new VolumeCommands());
        commands.put("attach", () -> new AttachCommand());
        commands.put("detach", () -> new DetachCommand());
        commands.put("attachment", () -> new AttachmentCommands());
        commands.put("explain", () -> new ExplainCommand());
        commands.put("snapshot", () -> new SnapshotCommands());
        commands.put("node", () -> new NodeCommands());
        commands.put("plugin", () -> new PluginCommands());
        commands.put("owner", () -> new OwnerCommands());
        commands.put("gc", () -> new GcCommand());
        commands.put("cluster", () -> new ClusterCommands());
        commands.put("secrets", () -> new SecretsCommands());
        return commands;
    }
}
