package berth.testkit.hosts;

import berth.testkit.os.Folders;
import berth.testkit.os.Programs;
import berth.testkit.stack.Await;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A cgroup for one boot in each hierarchy that systemd manages. Two hosts in one would stop each other's services. */
record HostCgroups(List<Path> folders) {
    private static final Path ROOT = Path.of("/sys/fs/cgroup");

    /** Below this process's own, so that its limits hold. */
    static HostCgroups create() {
        String name = "berth-test-" + UUID.randomUUID();
        return new HostCgroups(Folders.read(Path.of("/proc/self/cgroup"))
                .lines()
                .map(line -> line.split(":", 3))
                .flatMap(fields -> hierarchy(fields[1]).map(mount -> Path.of(mount + fields[2], name)))
                .map(Folders::create)
                .toList());
    }

    /** Waits until their last process has gone. */
    void remove() {
        for (Path folder : folders) {
            Await.that(folder + " to be empty")
                    .until(() -> Programs.succeeds("find", folder.toString(), "-type", "d", "-delete"));
        }
    }

    private static Stream<Path> hierarchy(String controllers) {
        Stream<Path> candidates = switch (controllers) {
            case "" -> Stream.of(ROOT, ROOT.resolve("unified"));
            case "name=systemd" -> Stream.of(ROOT.resolve("systemd"));
            default -> Stream.empty();
        };
        return candidates.filter(mount -> Files.exists(mount.resolve("cgroup.procs")));
    }
}
