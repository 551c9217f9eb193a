package berth.client.plugin.install;

import berth.client.command.CommandFailure;
import berth.client.plugin.install.recipe.ProcessRole;
import berth.client.plugin.install.systemd.DriverUnit;
import berth.client.plugin.install.systemd.Installation;
import berth.client.plugin.install.systemd.PluginLayout;
import berth.client.plugin.install.systemd.Systemctl;
import berth.client.plugin.install.systemd.UnitInstaller;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Starts a plan's units and waits until the driver answers. If it exits instead, the host is put back as it was. */
final class DriverStart {
    private final InstallPlan plan;
    private final PluginLayout layout;
    private final InstallHost host;
    private final UnitInstaller installer;

    DriverStart(InstallPlan plan, InstallHost host) {
        this.plan = plan;
        this.layout = plan.layout();
        this.host = host;
        this.installer = new UnitInstaller(layout, host.systemctl());
    }

    /** Returns why the driver, which still runs, has not answered in time; empty if it has. */
    Optional<String> run(Poller poller, boolean force, Consumer<String> progress) {
        Installation current = installer.installed(plan.files().keySet());
        Installation next = plan.over(current);
        installer.requireNoForeignUnit(current, next);
        plan.units().forEach(unit -> unit.runtime().prepare(unit.process(), progress));
        if (!force && current.stoppedBy(next, layout).anyMatch(this::mayServeMounts)) {
            host.mountedVolumes(layout, volume -> volume.fuse()).ifPresent(volumes -> {
                throw new CommandFailure("This change restarts the driver, which would kill the FUSE mounts of "
                        + volumes + ". Detach them first. With --force, berth mounts them again, and their workloads"
                        + " must open their files again.");
            });
        }
        try {
            installer.change(current, next);
            return awaitAnswers(poller);
        } catch (CommandFailure failure) {
            installer.change(installer.installed(plan.files().keySet()), current);
            throw new CommandFailure(failure.getMessage()
                    + (current.units().isEmpty() ? " No unit was left behind." : " The earlier units are back."));
        }
    }

    private boolean mayServeMounts(ProcessRole role) {
        return role.mountsVolumes()
                && host.systemctl().state(layout.unitName(role)).isRunning();
    }

    private Optional<String> awaitAnswers(Poller poller) {
        Map<ProcessRole, Systemctl.State> started = new LinkedHashMap<>();
        for (DriverUnit unit : plan.units()) {
            started.put(unit.role(), host.systemctl().state(layout.unitName(unit.role())));
        }
        DriverProbe probe = host.probe().get();
        return poller.until(() -> {
            Optional<String> problem = started.keySet().stream()
                    .flatMap(role -> problem(probe, role).stream())
                    .findFirst();
            started.forEach(this::requireSameRun);
            return problem;
        });
    }

    private Optional<String> problem(DriverProbe probe, ProcessRole role) {
        Path socket = layout.socket(role);
        Optional<String> problem = switch (role) {
            case HELPER -> Optional.empty();
            case PLUGIN, NODE -> probe.nodeProblem(socket);
            case CONTROLLER -> probe.controllerProblem(socket);
        };
        return problem.map(text -> "The driver runs, but " + text + " " + readLog(role));
    }

    private void requireSameRun(ProcessRole role, Systemctl.State started) {
        Systemctl.State now = host.systemctl().state(layout.unitName(role));
        if (!now.isRunning() || !now.process().equals(started.process())) {
            String status = now.isRunning() ? "" : " with status " + now.exitStatus();
            throw new CommandFailure("The driver exited" + status + ". " + readLog(role));
        }
    }

    // The log is not quoted, since drivers print their credentials there.
    private String readLog(ProcessRole role) {
        return "Read `journalctl -u " + layout.unitName(role) + "`.";
    }
}
