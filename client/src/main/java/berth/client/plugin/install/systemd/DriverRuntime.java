package berth.client.plugin.install.systemd;

import berth.client.plugin.install.recipe.DriverProcess;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** What runs a driver's process: systemd itself, or a container engine under systemd. */
public sealed interface DriverRuntime permits HostProgram, ContainerEngine {
    boolean needsDocker();

    /** The lines of the {@code [Service]} section that start and stop it. */
    List<String> serviceLines(DriverProcess process, PluginLayout layout, Collection<String> credentialKeys);

    /** Fails if the process could not be started. It runs before any unit is touched. */
    void prepare(DriverProcess process, Consumer<String> progress);
}
