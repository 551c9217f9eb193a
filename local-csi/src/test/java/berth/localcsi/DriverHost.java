package berth.localcsi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.localcsi.mount.BindMounts;
import berth.localcsi.os.KernelMounts;
import berth.localcsi.os.LoopDevices;
import berth.localcsi.os.SystemTools;
import berth.localcsi.store.RecordIds;
import berth.localcsi.store.RootFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A temporary folder with drivers in it. It takes down whatever a test mounted before it deletes anything. */
final class DriverHost implements BeforeEachCallback, AfterEachCallback {
    private final List<AutoCloseable> running = new ArrayList<>();
    private Path folder;
    private Path root;
    private boolean mayMount = true;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        // The space proves that paths survive the mount table's escapes and the tools' arguments.
        folder = Files.createTempDirectory("berth csi").toRealPath();
        root = folder.resolve("root");
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        reboot();
        assertThat(mountPoints()).isEmpty();
        SystemTools.run("chmod", "-R", "u+rwX", folder);
        SystemTools.run("rm", "-rf", folder);
    }

    Path folder() {
        return folder;
    }

    Path root() {
        return root;
    }

    void moveRootTo(Path newRoot) {
        root = newRoot;
    }

    Path data(String id) {
        return root.resolve("volumes")
                .resolve(RecordIds.keyOfId(id).orElseThrow())
                .resolve("data");
    }

    void forbidMounts() {
        mayMount = false;
    }

    void assumeMounts() throws IOException {
        try (RootFolder probe = RootFolder.open(folder.resolve("probe"))) {
            assumeTrue(new BindMounts(probe).permitted(), "needs the privilege to mount");
        }
    }

    void assumeImages(String fsType) throws IOException {
        assumeMounts();
        assumeTrue(LoopDevices.available(), "needs loop devices");
        boolean installed = SystemTools.find("mkfs." + fsType).isPresent();
        assumeTrue(installed || "true".equals(System.getenv("CI")), "needs mkfs." + fsType);
    }

    LocalCsiClient start(String node) throws IOException {
        running.add(LocalPlugin.start(socket(node), root, node, mayMount));
        return connect(node);
    }

    /** Starts a driver in a process of its own, under the strictest usual umask, and returns once it listens. */
    Process spawn(String node, Path firstOnPath) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        "sh",
                        "-c",
                        "umask 077 && exec \"$@\"",
                        "sh",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        DriverProcess.class.getName(),
                        socket(node).toString(),
                        root.toString(),
                        node)
                .redirectError(folder.resolve(node + ".log").toFile());
        builder.environment().merge("PATH", firstOnPath.toString(), (old, first) -> first + ":" + old);
        Process process = builder.start();
        running.add(() -> process.destroyForcibly().waitFor());
        assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("listening");
        return process;
    }

    LocalCsiClient connect(String node) {
        LocalCsiClient client = new LocalCsiClient(socket(node), folder.resolve(node));
        running.add(client);
        return client;
    }

    void stopDrivers() throws Exception {
        while (!running.isEmpty()) {
            running.remove(running.size() - 1).close();
        }
    }

    /** Drivers, mounts and loop devices go; files stay. */
    void reboot() throws Exception {
        stopDrivers();
        // An image may lie in a mounted file system, so the two are taken down in turns.
        for (int round = 0; round < 3; round++) {
            List<String> points = new ArrayList<>(mountPoints());
            Collections.reverse(points);
            for (String point : points) {
                SystemTools.attempt("umount", point);
            }
            for (String device : loopDevices()) {
                SystemTools.attempt("losetup", "--detach", device);
            }
        }
        await().pollDelay(Duration.ZERO).until(() -> loopDevices().isEmpty());
    }

    List<String> mountPoints() throws IOException {
        return KernelMounts.read().mounts().stream()
                .map(KernelMounts.Mount::point)
                .filter(point -> point.startsWith(folder + "/"))
                .toList();
    }

    List<String> loopDevices() throws IOException {
        if (!LoopDevices.available()) {
            return List.of();
        }
        return SystemTools.run("losetup", "--list", "--noheadings", "-O", "NAME,BACK-FILE")
                .lines()
                .filter(line -> line.contains(folder + "/"))
                .map(line -> line.strip().split(" ", -1)[0])
                .toList();
    }

    void assertNothingAttached() throws IOException {
        assertThat(mountPoints()).isEmpty();
        assertThat(loopDevices()).isEmpty();
    }

    private Path socket(String node) {
        return folder.resolve(node + ".sock");
    }
}
