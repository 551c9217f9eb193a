package berth.cli.hosts;

import berth.cli.install.ProgramResult;
import berth.testkit.os.Folders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One host's Podman, with a store of its own, whose containers run BusyBox and have no network. */
final class Podman {
    static final Path BUSYBOX = Path.of("/bin/busybox");

    private static final String IMAGE = "localhost/busybox";

    private final Path folder;
    private final Path configuration;

    Podman(Path folder, DockerPluginProcess plugin) {
        this.folder = folder;
        String archive = Folders.create(folder).resolve("image.tar").toString();
        configuration = Folders.write(folder.resolve("containers.conf"), """
                [engine]
                cgroup_manager = "cgroupfs"
                events_logger = "none"
                lock_type = "file"
                volume_plugin_timeout = 120
                [engine.volume_plugins]
                berth = "%s"
                """.formatted(plugin.socket()));
        // An image, since Podman never unmounts the volumes of a container that runs from --rootfs.
        ProgramResult.of("tar", "-C", BUSYBOX.getParent().toString(), "-cf", archive, "busybox")
                .succeeded();
        call("import", archive, IMAGE).succeeded();
    }

    ProgramResult call(String... words) {
        List<String> command = new ArrayList<>(List.of("podman", "--runtime=runc", "--storage-driver=vfs"));
        for (String place : List.of("root", "runroot", "tmpdir")) {
            command.add("--" + place + "=" + folder.resolve(place));
        }
        command.addAll(List.of(words));
        return ProgramResult.of(Map.of("CONTAINERS_CONF", configuration.toString()), command);
    }

    /** Runs a script in a container that has the volume at /data. */
    ProgramResult run(String volume, String script, String... flags) {
        List<String> words = new ArrayList<>(List.of("run", "--network=none", "--volume=" + volume + ":/data"));
        words.addAll(List.of("--ulimit=nofile=1024:1024", "--ulimit=nproc=1024:1024"));
        words.addAll(List.of(flags));
        words.addAll(List.of("--pull=never", IMAGE, "/busybox", "sh", "-c", script));
        return call(words.toArray(String[]::new));
    }
}
