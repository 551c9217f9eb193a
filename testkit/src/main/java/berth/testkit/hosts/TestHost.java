package berth.testkit.hosts;

import berth.testkit.os.Daemon;
import berth.testkit.os.Programs;
import berth.testkit.stack.Await;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One host under systemd-nspawn. It shares this machine's kernel, so a power cut loses none of its page cache. */
public final class TestHost {
    /** Takes the disk's folder, the tree and the cgroups. Its mounts are in a namespace that ends with the host. */
    private static final String BOOT = """
            disk=$1 tree=$2
            for cgroup in $3; do echo $$ >"$cgroup/cgroup.procs"; done
            shift 3
            mount -t tmpfs tmpfs /run
            mount -t overlay overlay -o "lowerdir=$tree,upperdir=$disk/upper,workdir=$disk/work" "$disk/root"
            exec systemd-nspawn --directory="$disk/root" --boot --register=no --keep-unit --console=pipe \\
              --link-journal=no --resolv-conf=off --timezone=off "$@" </dev/null
            """;

    private static final String PATH = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin";

    private final String name;
    private final String address;
    private final TestHosts network;
    private final HostDisk disk;
    private final Map<String, Path> shared;
    private @Nullable Boot boot;

    private record Boot(Daemon nspawn, HostCgroups cgroups) {}

    TestHost(String name, String address, TestHosts network, HostDisk disk, Map<String, Path> shared) {
        this.name = name;
        this.address = address;
        this.network = network;
        this.disk = disk;
        this.shared = Map.copyOf(shared);
        disk.format(name, address);
    }

    public String name() {
        return name;
    }

    public String address() {
        return address;
    }

    /** Returns once its network is up. Other units may still be starting. */
    public void powerOn() {
        if (boot != null) {
            throw new IllegalStateException(name + " is on");
        }
        HostCgroups cgroups = HostCgroups.create();
        List<String> command = new ArrayList<>(List.of("unshare", "--mount", "sh", "-euc", BOOT, "boot"));
        command.addAll(List.of(disk.folder().toString(), disk.tree().toString()));
        command.add(
                String.join(" ", cgroups.folders().stream().map(Path::toString).toList()));
        command.addAll(List.of("--machine=" + name, "--network-bridge=" + TestHosts.BRIDGE));
        shared.forEach((inside, outside) -> command.add("--bind=" + outside + ":" + inside));
        Daemon nspawn =
                new Daemon(name, network.onSwitch(command), disk.folder().resolve("console.log")).start();
        boot = new Boot(nspawn, cgroups);
        Await.that(name + " to boot").until(() -> {
            nspawn.requireAlive();
            return init().isPresent() && succeeds("systemctl is-active test-network");
        });
    }

    /** A clean shutdown. Returns when the host is off. */
    public void shutDown() {
        // It may be killed before it has answered, so its exit code says nothing.
        succeeds("systemctl --no-block poweroff");
        running().nspawn().awaitExit(Await.LIMIT);
        powerOff();
    }

    public void reboot() {
        shutDown();
        powerOn();
    }

    /** Kills all its processes at once. Does nothing if it is off. */
    public void powerOff() {
        Boot ending = boot;
        if (ending != null) {
            init().ifPresent(ProcessHandle::destroyForcibly);
            // nspawn removes the host's link before it exits, which frees the link's name for the next boot.
            ending.nspawn().awaitExit(Await.LIMIT);
            ending.cgroups().remove();
            boot = null;
        }
    }

    /** Drops its packets until the next boot. It runs on, its link stays up, and no connection is closed. */
    public void cutOff() {
        Programs.run(new ProcessBuilder(network.onSwitch(List.of("ip", "link", "set", "vb-" + name, "nomaster"))));
    }

    /** Runs a shell script there as root, in {@code /root}. Returns what it printed, and throws if it fails. */
    public String run(String script) {
        return Programs.run(new ProcessBuilder(command(script)));
    }

    public boolean succeeds(String script) {
        return Programs.succeeds(command(script).toArray(String[]::new));
    }

    /** The journal of all its boots, whether it is on or off. */
    public String journal() {
        return Programs.run("journalctl", "--directory=" + disk.journal(), "--output=short-precise", "--no-pager");
    }

    private List<String> command(String script) {
        long init = init().orElseThrow(() -> new IllegalStateException(name + " is off"))
                .pid();
        List<String> line = new ArrayList<>(List.of("nsenter", "--all", "--target", String.valueOf(init)));
        line.addAll(List.of("env", "--ignore-environment", "--chdir=/root", "HOME=/root", PATH));
        line.addAll(List.of("timeout", String.valueOf(Await.LIMIT.toSeconds()), "sh", "-euc", script));
        return line;
    }

    /** nspawn has other children while it starts, which are not yet in the host's namespaces. */
    private Optional<ProcessHandle> init() {
        return ProcessHandle.of(running().nspawn().pid()).stream()
                .flatMap(ProcessHandle::children)
                .filter(child -> child.info().command().orElse("").endsWith("/systemd"))
                .findFirst();
    }

    private Boot running() {
        if (boot == null) {
            throw new IllegalStateException(name + " is off");
        }
        return boot;
    }
}
