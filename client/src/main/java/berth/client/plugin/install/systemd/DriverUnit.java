package berth.client.plugin.install.systemd;

import berth.client.plugin.install.recipe.DriverProcess;
import berth.client.plugin.install.recipe.ProcessRole;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The unit of one process of a driver. */
public record DriverUnit(DriverProcess process, DriverRuntime runtime, boolean nodeOnly) {
    /** The first line, by which berth knows a unit as its own and as this plugin's. */
    static String mark(PluginLayout layout) {
        return "# Written by \"berth plugin install " + layout.name() + "\". Keep your own changes in a drop-in.\n";
    }

    public ProcessRole role() {
        return process.role();
    }

    public String text(PluginLayout layout, Collection<String> credentialKeys) {
        List<String> lines = new ArrayList<>(
                List.of("[Unit]", "Description=CSI " + role().key() + " " + layout.name() + " for berth"));
        lines.addAll(ordering(layout));
        if (role().mountsVolumes()) {
            lines.add("RequiresMountsFor=" + UnitSyntax.word(layout.dataDir().toString()));
        }
        lines.addAll(List.of("StartLimitIntervalSec=0", "", "[Service]", "Type=exec"));
        process.env().forEach((key, value) -> lines.add("Environment=" + UnitSyntax.word(key + "=" + value)));
        if (!credentialKeys.isEmpty()) {
            lines.add("EnvironmentFile=" + layout.environmentFile());
        }
        preparations(layout).forEach(command -> lines.add("ExecStartPre=" + UnitSyntax.command(command)));
        lines.addAll(runtime.serviceLines(process, layout, credentialKeys));
        lines.addAll(List.of(
                "Restart=always",
                "RestartSec=2",
                "# SIGTERM goes to the driver alone, so that a running mkfs or mount can finish.",
                "KillMode=mixed",
                "",
                "[Install]",
                "WantedBy=multi-user.target"));
        return mark(layout) + String.join("\n", lines) + "\n";
    }

    private List<String> ordering(PluginLayout layout) {
        String after = runtime.needsDocker() ? "network-online.target docker.service" : "network-online.target";
        List<String> lines = new ArrayList<>(List.of("Wants=" + after, "After=" + after));
        if (runtime.needsDocker()) {
            lines.add("# Docker starts after the workers, so this cannot precede them. ExecStop waits for detaches.");
        } else {
            lines.add("# Units stop in the reverse order, so the driver outlives the detaches at shutdown.");
            lines.add("Before=berth-node.service berth-cluster.service");
        }
        if (role() == ProcessRole.HELPER) {
            lines.add("Before=" + layout.unitName(ProcessRole.NODE));
        }
        return lines;
    }

    private List<List<String>> preparations(PluginLayout layout) {
        List<List<String>> commands = new ArrayList<>();
        // CSI has no authentication, so only root may reach the socket.
        commands.add(List.of("install", "-d", "-m", "0700", layout.socketDir().toString()));
        // Some drivers do not replace the socket of their last run.
        commands.add(List.of("rm", "-f", layout.socket(role()).toString()));
        if (role().servesNode()) {
            String file = layout.nodeOnlyFile().toString();
            commands.add(nodeOnly ? List.of("touch", file) : List.of("rm", "-f", file));
        }
        return commands;
    }
}
