package berth.cli.doctor;

import berth.cli.config.PluginEndpoint;
import berth.cli.host.Mount;
import berth.client.plugin.install.systemd.HostCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Makes a mount in the data folder from where a driver would, and looks whether it shows here. */
final class PropagationCheck {
    private static final String SUBJECT = "Mount propagation";

    private final Path folder;

    /** {@code folder} is the data folder, or its nearest ancestor that exists. */
    PropagationCheck(Path folder) {
        this.folder = folder;
    }

    /** From a new mount namespace that starts as a copy of the host's, as a container's does. */
    CheckResult fromNewContainer() {
        String fix =
                "A driver in a container needs \"mount --make-rshared /\" on the host, and a worker that receives the host's mounts.";
        try {
            Process container = new ProcessBuilder(
                            "nsenter",
                            "--target=1",
                            "--mount",
                            "unshare",
                            "--mount",
                            "--propagation=unchanged",
                            "sh",
                            "-c",
                            "echo; read -r end")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                if (container.getInputStream().read() < 0) {
                    return CheckResult.warn(SUBJECT, "not tried, since this user may not mount.", "Run this as root.");
                }
                return obstacle(container.pid())
                        .map(why -> CheckResult.warn(SUBJECT, "from a new container, " + why, fix))
                        .orElse(CheckResult.ok(SUBJECT, "a mount from a new container showed in " + folder + "."));
            } finally {
                container.destroy();
            }
        } catch (IOException e) {
            return CheckResult.warn(SUBJECT, "not tried (" + e.getMessage() + ").", "Install util-linux.");
        }
    }

    /** From the mount namespace of the process behind a plugin's socket. */
    CheckResult fromDriver(PluginEndpoint plugin) {
        String subject = "Mounts of " + plugin.name();
        try {
            long pid = SocketPeer.pid(plugin.socket());
            if (pid == 0) {
                return CheckResult.warn(
                        subject,
                        "not tried, since the driver's process cannot be seen from here.",
                        "Run this as root, among the host's processes.");
            }
            if (namespace(pid).equals(namespace(ProcessHandle.current().pid()))) {
                return CheckResult.ok(subject, "the driver shares this mount namespace.");
            }
            return obstacle(pid)
                    .map(why -> CheckResult.fail(
                            subject,
                            "from the driver's container, " + why,
                            "Bind the data folder into it at the same path, with rshared propagation."))
                    .orElse(CheckResult.ok(subject, "a mount from the driver's container showed here."));
        } catch (IOException e) {
            return CheckResult.warn(subject, "not tried (" + e + ").", "Run this as root.");
        }
    }

    private Optional<String> obstacle(long pid) throws IOException {
        Path point = Files.createTempDirectory(folder, ".doctor-").toRealPath();
        try {
            String namespace = "--namespace=" + pid;
            HostCommand mount = HostCommand.run(List.of(
                    "mount", "--no-mtab", namespace, "--types=tmpfs", "--options=size=4k", "doctor", point.toString()));
            if (mount.exit() != 0) {
                return Optional.of("nothing could be mounted in " + folder + " (" + mount.output() + ").");
            }
            boolean shows = Mount.table().stream().anyMatch(each -> each.point().equals(point));
            HostCommand.run(List.of("umount", "--no-mtab", namespace, point.toString()));
            return shows ? Optional.empty() : Optional.of("a mount in " + folder + " did not show here.");
        } finally {
            Files.delete(point);
        }
    }

    private static Path namespace(long pid) throws IOException {
        return Files.readSymbolicLink(Path.of("/proc/" + pid + "/ns/mnt"));
    }
}
