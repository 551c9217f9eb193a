package berth.testkit.os;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A real Docker engine that touches nothing of this machine's own. It has its own mount table, {@code /run} and process
 * IDs, and a network with loopback alone, so images come from {@link #importImage} and containers take
 * {@code --network=none} or {@code host}. Needs root, and Debian's {@code docker.io} and {@code busybox-static}.
 */
public final class DockerEngine implements AutoCloseable {
    /** An image with one file, {@code /busybox}. */
    public static final String BUSYBOX_IMAGE = "localhost/busybox";

    private static final Duration LIMIT = Duration.ofMinutes(2);

    private static final String PREPARE_HOST = """
            set -e
            mount --make-rshared /
            mount -t tmpfs run /run
            mount -t tmpfs etc /etc/docker
            mkdir -p /run/docker/plugins
            mount --bind "$1/plugins" /run/docker/plugins
            ip link set lo up
            touch "$1/prepared"
            exec docker-init -- sleep infinity
            """;

    private final Path folder;
    private final Daemon host;
    private final List<String> wrapper;
    private final Daemon dockerd;

    /** Does not start the engine yet. Of this machine's later mounts, it sees those in a folder of {@link #share}. */
    public DockerEngine(Path folder) {
        this.folder = folder;
        Folders.create(pluginsFolder());
        // The namespaces outlast the engine, as a host does. All their processes end with the first.
        List<String> unshare = new ArrayList<>(
                List.of("unshare", "--mount", "--propagation=slave", "--net", "--pid", "--mount-proc", "--kill-child"));
        unshare.addAll(List.of("sh", "-c", PREPARE_HOST, "sh", folder.toString()));
        host = new Daemon("the engine's host", unshare, folder.resolve("host.log")).start();
        await(host, () -> Files.exists(folder.resolve("prepared")));
        long init = ProcessHandle.of(host.pid())
                .flatMap(process -> process.children().findFirst())
                .orElseThrow()
                .pid();
        wrapper = List.of("nsenter", "--target=" + init, "--mount", "--net", "--pid");
        List<String> line = new ArrayList<>(wrapper);
        line.addAll(List.of("dockerd", "--data-root=" + folder.resolve("root"), "--storage-driver=vfs"));
        line.addAll(List.of("--host=unix://" + socket(), "--host=unix:///run/docker.sock"));
        line.addAll(List.of("--bridge=none", "--iptables=false"));
        dockerd = new Daemon("dockerd", line, folder.resolve("dockerd.log"));
    }

    public static boolean available() {
        return Files.exists(Path.of("/bin/busybox"))
                && Programs.succeeds("dockerd", "--version")
                && Programs.succeeds("unshare", "--mount", "--net", "--pid", "--fork", "true");
    }

    /** Makes a folder a shared mount, as all are under systemd. Call it before anything is mounted in the folder. */
    public static void share(Path folder) {
        String path = Folders.create(folder).toString();
        Programs.run("mount", "--bind", "--make-shared", path, path);
    }

    /** The engine's {@code /run/docker/plugins}. */
    public Path pluginsFolder() {
        return folder.resolve("plugins");
    }

    public Path socket() {
        return folder.resolve("docker.sock");
    }

    /** Runs a command on the engine's host. Mounts made there do not reach this machine. */
    public List<String> wrapper() {
        return wrapper;
    }

    /** Starts the engine unless it is running, and returns at once. */
    public DockerEngine start() {
        dockerd.start();
        return this;
    }

    /** It answers once it has restarted its containers. */
    public DockerEngine awaitReady() {
        await(dockerd, () -> Programs.succeeds(command("version").toArray(String[]::new)));
        return this;
    }

    /** Stops the engine as a shutdown does, and its containers with it. */
    public void stop() {
        endChildOf(dockerd, ProcessHandle::destroy);
    }

    /** {@code kill -9} of the engine. Its containers run on. */
    public void kill() {
        endChildOf(dockerd, ProcessHandle::destroyForcibly);
    }

    /** Makes an image of these files of a folder. */
    public void importImage(String name, Path root, String... files) {
        String archive = folder.resolve("image.tar").toString();
        List<String> tar = new ArrayList<>(List.of("tar", "-C", root.toString(), "-cf", archive));
        tar.addAll(List.of(files));
        Programs.run(new ProcessBuilder(tar));
        docker("import", archive, name);
    }

    public DockerEngine importBusybox() {
        importImage(BUSYBOX_IMAGE, Path.of("/bin"), "busybox");
        return this;
    }

    /** The command line of {@code docker} for this engine, with none of the user's own configuration. */
    public List<String> command(String... words) {
        List<String> line =
                new ArrayList<>(List.of("docker", "--config=" + folder.resolve("client"), "--host=unix://" + socket()));
        line.addAll(List.of(words));
        return line;
    }

    /** Returns what {@code docker} printed, and throws if it fails. */
    public String docker(String... words) {
        return Programs.run(new ProcessBuilder(command(words)));
    }

    @Override
    public void close() {
        try {
            if (dockerd.alive()) {
                // Only the engine removes a container's control groups.
                docker("ps", "--all", "--quiet").lines().forEach(id -> docker("rm", "--force", id));
            }
        } finally {
            endChildOf(host, ProcessHandle::destroyForcibly);
            dockerd.retire();
        }
    }

    /** nsenter and unshare wait for their one child, so their own end shows that it is gone. */
    private static void endChildOf(Daemon parent, Consumer<ProcessHandle> signal) {
        if (parent.alive()) {
            ProcessHandle.of(parent.pid()).stream()
                    .flatMap(ProcessHandle::children)
                    .forEach(signal);
            parent.awaitExit(LIMIT);
        }
    }

    private static void await(Daemon process, BooleanSupplier ready) {
        long start = System.nanoTime();
        while (!ready.getAsBoolean()) {
            process.requireAlive();
            if (System.nanoTime() - start > LIMIT.toNanos()) {
                throw new IllegalStateException(process.name() + " is not ready. Its log:\n" + process.output());
            }
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
        }
    }
}
