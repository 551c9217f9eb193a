package berth.client.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Real mounts and processes in a small file system of the test's own, which ends with its last unmount. */
public final class TestHost implements AfterEachCallback {
    private final List<Process> processes = new ArrayList<>();
    private Path folder;

    /** Mounts the file system, or skips the test. In CI the privilege must be there. */
    public Path folder() throws IOException {
        if (folder == null) {
            // The space proves that paths survive the mount table's escapes.
            folder = Files.createTempDirectory("berth host").toRealPath();
            boolean mounted = exit("mount -t tmpfs -o size=1m berth \"$0\" && mount --make-shared \"$0\"") == 0;
            assumeTrue(mounted || "true".equals(System.getenv("CI")), "needs the privilege to mount");
            assertThat(mounted).as("may mount").isTrue();
        }
        return folder;
    }

    /** Stages and publishes a volume as a driver would, and returns its path. */
    public Path publish() throws IOException {
        assumeTrue(
                Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString().equals("pid:[4026531836]"),
                "needs the host's PID namespace");
        run(
                "mkdir stage target container && mount -t tmpfs db stage && echo row > stage/row && mount --bind stage target");
        return folder.resolve("target");
    }

    public void run(String script) throws IOException {
        folder();
        assertThat(exit(script)).as(script).isZero();
    }

    /** Starts a process that runs the script under {@code wrapper}, and then stays. */
    public Process start(String script, String... wrapper) throws IOException {
        List<String> command = new ArrayList<>(List.of(wrapper));
        command.addAll(List.of("sh", "-c", script + " && echo ready && exec cat"));
        Process process = new ProcessBuilder(command)
                .directory(folder().toFile())
                .redirectErrorStream(true)
                .start();
        processes.add(process);
        assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("ready");
        return process;
    }

    /** As an engine leaves it: in a namespace of its own, with the volume bound and none of berth's paths. */
    public Process startContainer() throws IOException {
        return start("mount --bind target container && umount target stage", "unshare", "--mount");
    }

    public static void end(Process process) {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        processes.forEach(TestHost::end);
        if (folder != null) {
            new ProcessBuilder("umount", "--lazy", folder.toString())
                    .start()
                    .onExit()
                    .join();
            Files.delete(folder);
        }
    }

    private int exit(String script) throws IOException {
        return new ProcessBuilder("sh", "-c", script, folder.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .onExit()
                .join()
                .exitValue();
    }
}
