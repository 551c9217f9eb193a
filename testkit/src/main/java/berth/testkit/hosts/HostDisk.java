package berth.testkit.hosts;

import berth.testkit.os.Folders;
import java.nio.file.Path;
import java.util.UUID;

/** A host's root file system: an overlay on the common tree, whose upper layer lasts from boot to boot. */
record HostDisk(Path tree, Path folder) {
    /** At shutdown the link goes down when a real network would, so that a unit which stops too late is cut off. */
    private static final String NETWORK_UNIT = """
            [Unit]
            Description=The test network
            Wants=network.target network-online.target
            Before=network.target network-online.target

            [Service]
            Type=oneshot
            RemainAfterExit=yes
            ExecStart=ip address add %s/24 dev host0
            ExecStart=ip link set host0 up
            ExecStop=ip link set host0 down
            """;

    void format(String name, String address) {
        Folders.create(folder.resolve("work"));
        Folders.create(folder.resolve("root"));
        write("etc/hostname", name + "\n");
        write("etc/hosts", "127.0.0.1 localhost " + name + "\n");
        write("etc/resolv.conf", "");
        write("etc/machine-id", UUID.randomUUID().toString().replace("-", "") + "\n");
        write("etc/systemd/system/test-network.service", NETWORK_UNIT.formatted(address));
        write("etc/systemd/system/multi-user.target.d/network.conf", "[Unit]\nWants=test-network.service\n");
    }

    Path journal() {
        return folder.resolve("upper/var/log/journal");
    }

    private void write(String file, String text) {
        Path path = folder.resolve("upper").resolve(file);
        Folders.create(path.resolve("..").normalize());
        Folders.write(path, text);
    }
}
