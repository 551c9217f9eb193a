package berth.client.plugin.install;

import berth.client.command.CommandFailure;
import berth.client.plugin.install.DriverSourceOptions.Part;
import berth.client.plugin.install.recipe.DriverProcess;
import berth.client.plugin.install.recipe.ProcessRole;
import berth.client.plugin.install.recipe.Recipe;
import berth.client.plugin.install.systemd.PluginLayout;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The workers that are to take the driver: the one for {@code --part}, else those that the host has a file for. A host
 * with neither file is taken to have both.
 */
record HostWorkers(InstallHost host, String nodeName, boolean node, boolean cluster) {
    static HostWorkers of(InstallHost host, @Nullable String nodeFlag, @Nullable Part part) {
        boolean nodeFile = host.nodeFile().isPresent();
        boolean clusterFile = host.clusterFile().isPresent();
        String name = Optional.ofNullable(nodeFlag)
                .or(() -> host.nodeFile().flatMap(file -> file.text("node")))
                .orElseGet(host::hostName);
        return new HostWorkers(
                host,
                Names.require(name, "--node"),
                part == null ? nodeFile || nodeFlag != null || !clusterFile : part == Part.NODE,
                part == null ? clusterFile || !nodeFile : part == Part.CONTROLLER);
    }

    /** A process with both services keeps both, unless {@code --part} asks for one. */
    List<DriverProcess> processesOf(Recipe recipe, @Nullable Part part) {
        ProcessRole asked = part == Part.CONTROLLER ? ProcessRole.CONTROLLER : ProcessRole.NODE;
        List<DriverProcess> processes = recipe.processes().stream()
                .map(each -> each.role() == ProcessRole.PLUGIN && part != null ? each.as(asked) : each)
                .filter(each ->
                        each.role() == ProcessRole.PLUGIN || (each.role().mountsVolumes() ? node : cluster))
                .toList();
        if (processes.isEmpty()) {
            throw new InvalidInputException("The recipe has no %s. Install it on a host with the other worker."
                    .formatted(node ? "node plugin" : "controller"));
        }
        return processes;
    }

    /** @param toldByFlag whether the user vouches for the plugins folder, which a worker may have from a flag too */
    void requireThatTheyWillLook(PluginLayout layout, boolean toldByFlag) {
        host.nodeFile().filter(file -> node).ifPresent(file -> check(file, "plugin", layout, toldByFlag));
        host.clusterFile().filter(file -> cluster).ifPresent(file -> check(file, "controller", layout, toldByFlag));
    }

    private static void check(WorkerFile file, String endpointKey, PluginLayout layout, boolean toldByFlag) {
        if (file.hasEndpoint(endpointKey, layout.name())) {
            throw new CommandFailure("%s already has a %s named %s. Remove it there, or choose another name."
                    .formatted(file.path(), endpointKey, layout.name()));
        }
        Optional<Path> watched = file.text("plugins-dir").map(HostOptions::absolute);
        if (!toldByFlag && !watched.equals(Optional.of(layout.pluginsDir()))) {
            throw new CommandFailure("The worker would not find the driver. Put \"plugins-dir: %s\" in %s, and restart"
                            .formatted(layout.pluginsDir(), file.path())
                    + " the worker. If it has that from a flag, give --plugins-dir here too.");
        }
    }
}
