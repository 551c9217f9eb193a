package berth.cli.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.cli.temporal.TemporalBinary;
import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.os.Ports;
import berth.testkit.os.Programs;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DevIT {
    private final ScratchHost host = new ScratchHost();
    private final List<String> ports = List.of(
            "--listen=127.0.0.1:" + host.apiPort, "--temporal-port=" + host.temporalPort, "--ui-port=" + Ports.free());

    @AfterEach
    void remove() {
        host.close();
    }

    @Test
    void theDemoRunsFromTheArchiveWithoutRootAndLeavesNothing() {
        Programs.run(
                "tar",
                "-xzf",
                ProjectFolder.artifact("berth-%s.tar.gz").toString(),
                "-C",
                host.root.toString(),
                "--strip-components=1");
        Path scratch = Folders.create(host.root.resolve("tmp"));
        String temporal = TemporalBinary.find().toString();
        List<String> command = new ArrayList<>(withoutRoot(temporal));
        command.addAll(List.of(host.root + "/berth", "demo"));
        command.addAll(ports);
        Programs.run("chmod", "a+rwx", scratch.toString());
        Programs.run("chmod", "a+rx", host.root.toString());
        Programs.run("chmod", "a-w", host.root + "/lib");

        ProgramResult demo = ProgramResult.of(
                Map.of("HOME", host.root.toString(), "TMPDIR", scratch.toString(), "BERTH_TEMPORAL_BIN", temporal),
                command);
        Programs.run("chmod", "u+w", host.root + "/lib");

        assertThat(demo.succeeded())
                .contains("symbolic links")
                .containsSubsequence(
                        "Created volume",
                        "Attached it to node-1",
                        "Wrote hello.txt",
                        "was refused",
                        "Attached it to node-2",
                        "Read hello.txt on node-2: \"written on node-1",
                        "Destroyed",
                        "cleaned up");
        assertThat(demo.err()).isEmpty();
        assertThat(scratch).isEmptyDirectory();
    }

    /** The prefix that makes root nobody. */
    private static List<String> withoutRoot(String temporal) {
        if (!Programs.run("id", "-u").strip().equals("0")) {
            return List.of();
        }
        List<String> nobody =
                List.of(ProjectFolder.tool("setpriv"), "--reuid=65534", "--regid=65534", "--clear-groups");
        List<String> probe = new ArrayList<>(nobody);
        probe.addAll(List.of("test", "-x", temporal));
        assumeTrue(Programs.succeeds(probe.toArray(String[]::new)), temporal + " is for root only");
        return nobody;
    }

    @Test
    void devKeepsItsStateStopsOnCtrlCAndLeavesNoOrphanWhenKilled() {
        // Too deep for a socket's path, which must not matter.
        Path data = host.root.resolve("deep ".repeat(20).strip());
        // A build that runs in the background ignores SIGINT, and its children would inherit that.
        List<String> command = new ArrayList<>(List.of(
                "env",
                "--default-signal=INT",
                "BERTH_TEMPORAL_BIN=" + TemporalBinary.find(),
                "TMPDIR=" + host.root,
                ProjectFolder.tool("setsid")));
        command.addAll(List.of(ProjectFolder.LAUNCHER, "dev", "--data-dir=" + data));
        command.addAll(ports);
        RawRestClient api = new RawRestClient("http://127.0.0.1:" + host.apiPort).cluster("default");

        Daemon first = awaitReady(host.start("first", command));
        String curl = first.output()
                .lines()
                .filter(line -> line.contains("curl "))
                .findFirst()
                .orElseThrow();
        assertThat(host.run(curl.replace("curl", ProjectFolder.tool("curl") + " --noproxy '*'"))
                        .succeeded())
                .contains("\"ready\"");
        String path = api.put("/volumes/db/attachments/a", "{'node': 'node-1'}")
                .expect(200)
                .text("path");
        Folders.write(Path.of(path, "file"), "kept");
        String key = Folders.read(data.resolve("secret.key"));
        assertThat(ProgramResult.of(Map.of(), command).refused(1)).contains("Another berth dev is using");

        List<ProcessHandle> children = descendantsOf(first);
        // A terminal sends Ctrl-C to the whole process group.
        Programs.run("bash", "-c", "kill -INT -- -" + first.pid());
        assertThat(first.awaitExit(Await.LIMIT)).isZero();
        assertThat(first.output()).endsWith("Ctrl-C stops it.\n");
        awaitGone(children);

        Daemon second = awaitReady(host.start("second", command));
        assertThat(api.get("/volumes/db/attachments/a").expect(200).text("path"))
                .isEqualTo(path);
        assertThat(data.resolve("secret.key")).hasContent(key);
        api.delete("/volumes/db/attachments/a").expect(200);
        String moved = api.put("/volumes/db/attachments/b", "{'node': 'node-2'}")
                .expect(200)
                .text("path");
        assertThat(Path.of(moved, "file")).hasContent("kept");
        assertThat(ProgramResult.of(ProjectFolder.LAUNCHER, "doctor", "--temporal=127.0.0.1:" + host.temporalPort)
                        .succeeded())
                .contains("recovered for 720h");

        children = descendantsOf(second);
        ProcessHandle.of(second.pid()).orElseThrow().destroyForcibly();
        awaitGone(children);
    }

    private static Daemon awaitReady(Daemon dev) {
        Await.that("dev to be ready").until(() -> {
            dev.requireAlive();
            return dev.output().contains("Ctrl-C stops it.");
        });
        return dev;
    }

    private static List<ProcessHandle> descendantsOf(Daemon dev) {
        List<ProcessHandle> children =
                ProcessHandle.of(dev.pid()).orElseThrow().descendants().toList();
        assertThat(children).isNotEmpty();
        return children;
    }

    // A process that has ended has no command, even before someone reaps it.
    private static void awaitGone(List<ProcessHandle> processes) {
        Await.that("Temporal to end")
                .until(() -> processes.stream()
                        .allMatch(process -> process.info().command().isEmpty()));
    }
}
