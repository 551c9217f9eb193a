package berth.client.plugin.install;

import berth.client.command.CommandFailure;
import berth.client.host.MountedVolume;
import berth.client.plugin.install.systemd.HostCommand;
import berth.client.plugin.install.systemd.PluginLayout;
import berth.client.plugin.install.systemd.Systemctl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The host that a driver is installed on: its files under {@code root}, its systemd, and its sockets. */
record InstallHost(Path root, Systemctl systemctl, Supplier<DriverProbe> probe) {
    private static final int MOST_NAMED = 10;

    static InstallHost local() {
        return new InstallHost(
                Path.of("/"),
                new Systemctl(HostCommand::run),
                () -> ServiceLoader.load(DriverProbe.class).findFirst().orElseThrow());
    }

    Optional<WorkerFile> nodeFile() {
        return WorkerFile.read(root.resolve("etc/berth/node.yaml"));
    }

    Optional<WorkerFile> clusterFile() {
        return WorkerFile.read(root.resolve("etc/berth/cluster.yaml"));
    }

    String hostName() {
        Path file = root.resolve("proc/sys/kernel/hostname");
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw CommandFailure.cannot("read the host's name, for want of --node", e);
        }
    }

    /** Names the plugin's mounted volumes that are {@code affected}, and those whose plugin is not known. */
    Optional<String> mountedVolumes(PluginLayout layout, Predicate<MountedVolume> affected) {
        List<MountedVolume> volumes;
        try {
            // Process 1 has the mounts that units see, whatever namespace this command runs in.
            volumes = MountedVolume.all(root.resolve("proc/1"), layout.dataDir()).stream()
                    .filter(volume -> volume.mayBelongTo(layout.name()) && affected.test(volume))
                    .toList();
        } catch (IOException e) {
            throw CommandFailure.cannot("tell which volumes are mounted under " + layout.dataDir(), e);
        }
        String names = volumes.stream()
                .limit(MOST_NAMED)
                .map(volume -> volume.name() + (volume.plugin() == null ? " (whose plugin is not known)" : ""))
                .collect(Collectors.joining(", "));
        String more = volumes.size() > MOST_NAMED ? " and " + (volumes.size() - MOST_NAMED) + " more" : "";
        return volumes.isEmpty() ? Optional.empty() : Optional.of(names + more);
    }
}
