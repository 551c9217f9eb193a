package berth.testkit.hosts;

import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.os.Programs;
import berth.testkit.stack.Await;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Some hosts on one switch: a bridge in a network namespace that has no link to this machine. */
public final class TestHosts implements AutoCloseable {
    static final String BRIDGE = "switch";

    private final Path tree;
    private final Path folder = Folders.temporary("berth-hosts-");
    private final List<TestHost> hosts = new ArrayList<>();
    private final Daemon namespace;

    /** {@code tree} is what {@code testkit/host-tree} prints. It is never written to. */
    public TestHosts(Path tree) {
        this.tree = tree;
        String script = "ip link add %1$s type bridge && ip link set %1$s up && echo ready && exec sleep infinity";
        namespace = new Daemon(
                        BRIDGE,
                        List.of("unshare", "--net", "sh", "-c", script.formatted(BRIDGE)),
                        folder.resolve("switch.log"))
                .start();
        Await.that("the switch").until(() -> {
            namespace.requireAlive();
            return namespace.output().contains("ready");
        });
    }

    public static boolean available() {
        return Programs.succeeds("unshare", "--mount", "--net", "systemd-nspawn", "--version")
                && Programs.succeeds("debootstrap", "--version");
    }

    /**
     * Adds a host that is off.
     *
     * @param shared this machine's files and folders, by the path at which the host sees them
     */
    public TestHost add(String name, Map<String, Path> shared) {
        // 198.18.0.0/15 is set aside for tests.
        String address = "198.18.0." + (hosts.size() + 1);
        TestHost host = new TestHost(name, address, this, new HostDisk(tree, folder.resolve(name)), shared);
        hosts.add(host);
        return host;
    }

    /** A new folder for hosts to share, which is deleted with them. */
    public Path sharedFolder(String name) {
        return Folders.create(folder.resolve("shared").resolve(name));
    }

    List<String> onSwitch(List<String> command) {
        List<String> line = new ArrayList<>(List.of("nsenter", "--net", "--target", String.valueOf(namespace.pid())));
        line.addAll(command);
        return line;
    }

    @Override
    public void close() {
        hosts.forEach(TestHost::powerOff);
        namespace.kill();
        Folders.delete(folder);
    }
}
