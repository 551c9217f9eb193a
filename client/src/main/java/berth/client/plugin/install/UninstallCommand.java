package berth.client.plugin.install;

import berth.client.command.CommandFailure;
import berth.client.command.LocalCommand;
import berth.client.plugin.install.recipe.ProcessRole;
import berth.client.plugin.install.systemd.Installation;
import berth.client.plugin.install.systemd.PluginLayout;
import berth.client.plugin.install.systemd.UnitInstaller;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "uninstall",
        description = {
            "Stop a driver on this host, and remove its units.",
            "It refuses while volumes of the plugin are mounted here. Volumes, settings and classes stay."
        },
        footer = "  berth plugin uninstall nfs")
public final class UninstallCommand extends LocalCommand {
    @Parameters(paramLabel = "NAME", description = "The plugin.")
    private String name = "";

    @Option(
            names = "--force",
            order = 1,
            description = "Even if volumes are mounted. FUSE mounts die, and no detach can finish without the driver.")
    private boolean force;

    @Mixin
    private final HostOptions folders = new HostOptions();

    private final InstallHost host;

    private record Outcome(String plugin, List<String> removed) {}

    public UninstallCommand() {
        this(InstallHost.local());
    }

    UninstallCommand(InstallHost host) {
        this.host = host;
    }

    @Override
    protected int run() {
        PluginLayout layout = folders.layout(name, host);
        UnitInstaller installer = new UnitInstaller(layout, host.systemctl());
        installer.requireSystemdAndRoot();
        Installation current = installer.installed(List.of());
        if (current.units().isEmpty()) {
            return nothingInstalled(layout);
        }
        refuseIf(mounted(layout));
        Installation none = new Installation(Map.of(), Map.of());
        installer.change(current, none);
        // An attach may have finished between the check and the stop.
        Optional<String> late = mounted(layout);
        if (late.isPresent()) {
            installer.change(none, current);
        }
        refuseIf(late);

        List<String> removed = current.units().keySet().stream()
                .map(file -> String.valueOf(file.getFileName()))
                .sorted()
                .toList();
        if (Files.exists(layout.configDir())) {
            note("The driver's files, with any credentials, are still in " + layout.configDir() + ".");
        }
        return print(new Outcome(name, removed), () -> say("Removed " + String.join(" and ", removed) + "."));
    }

    private int nothingInstalled(PluginLayout layout) {
        String foreign =
                host.systemctl().state(layout.unitName(ProcessRole.NODE)).file();
        if (!foreign.isEmpty()) {
            throw new CommandFailure("`berth plugin install %s` did not write %s, so it stays.".formatted(name, foreign)
                    + " Stop it with systemctl.");
        }
        return print(new Outcome(name, List.of()), () -> say("Plugin " + name + " is not installed on this host."));
    }

    private Optional<String> mounted(PluginLayout layout) {
        return force ? Optional.empty() : host.mountedVolumes(layout, volume -> true);
    }

    private void refuseIf(Optional<String> volumes) {
        if (volumes.isPresent()) {
            throw new CommandFailure(
                    "Plugin %s stays, since volumes are mounted on this host: %s.".formatted(name, volumes.get())
                            + " Detach them, or drain the node with `berth node drain`.");
        }
    }
}
