package berth.client;

import berth.client.attachment.AttachCommand;
import berth.client.attachment.AttachmentCommands;
import berth.client.attachment.DetachCommand;
import berth.client.backup.BackupCommand;
import berth.client.backup.RestoreCommand;
import berth.client.cluster.ClusterCommands;
import berth.client.cluster.GcCommand;
import berth.client.cluster.StatusCommand;
import berth.client.context.ContextCommands;
import berth.client.explain.ExplainCommand;
import berth.client.node.NodeCommands;
import berth.client.owner.OwnerCommands;
import berth.client.plugin.PluginCommands;
import berth.client.secrets.SecretsCommands;
import berth.client.snapshot.ScheduleCommands;
import berth.client.snapshot.SnapshotCommands;
import berth.client.volume.ClassCommands;
import berth.client.volume.VolumeCommands;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The top-level client commands. Each prints its own errors and returns its exit code. */
public final class ClientCommands {
    private ClientCommands() {}

    /** Picocli command objects by name, in the order of the help. None is built until it is asked for. */
    public static Map<String, Supplier<Object>> byName() {
        // Lambdas, since a constructor reference would load every command's class at once.
        Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
        commands.put("status", () -> new StatusCommand());
        commands.put("volume", () -> new VolumeCommands());
        commands.put("class", () -> new ClassCommands());
        commands.put("attach", () -> new AttachCommand());
        commands.put("detach", () -> new DetachCommand());
        commands.put("attachment", () -> new AttachmentCommands());
        commands.put("explain", () -> new ExplainCommand());
        commands.put("snapshot", () -> new SnapshotCommands());
        commands.put("schedule", () -> new ScheduleCommands());
        commands.put("node", () -> new NodeCommands());
        commands.put("plugin", () -> new PluginCommands());
        commands.put("owner", () -> new OwnerCommands());
        commands.put("gc", () -> new GcCommand());
        commands.put("cluster", () -> new ClusterCommands());
        commands.put("backup", () -> new BackupCommand());
        commands.put("restore", () -> new RestoreCommand());
        commands.put("secrets", () -> new SecretsCommands());
        commands.put("context", () -> new ContextCommands());
        return commands;
    }
}
