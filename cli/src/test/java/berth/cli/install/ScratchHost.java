package berth.cli.install;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.os.MountPoints;
import berth.testkit.os.Ports;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A scratch folder that stands for a host's root, and free loopback ports that stand for its addresses. */
final class ScratchHost implements AutoCloseable {
    private static final Pattern SYSTEM_PATH = Pattern.compile("/(opt|etc|run|var/lib)/berth|/usr/local/bin");

    final Path root = Folders.temporary("berth-");
    final int apiPort = Ports.free();
    final int temporalPort = Ports.free();
    final int clusterMetricsPort = Ports.free();
    final int nodeMetricsPort = Ports.free();

    private final List<Daemon> daemons = new ArrayList<>();

    Path etc(String file) {
        return root.resolve("etc/berth").resolve(file);
    }

    String translate(String text) {
        return SYSTEM_PATH
                .matcher(text)
                .replaceAll(path -> Matcher.quoteReplacement(root + path.group()))
                .replace("berth.example.com:7070", "localhost:" + apiPort)
                .replace("0.0.0.0:7070", "127.0.0.1:" + apiPort)
                .replace("temporal.example.com:7233", "localhost:" + temporalPort)
                .replace("127.0.0.1:7071", "127.0.0.1:" + clusterMetricsPort)
                .replace("127.0.0.1:7072", "127.0.0.1:" + nodeMetricsPort)
                .replaceAll("\\w+\\.example\\.com", "localhost");
    }

    ProgramResult run(String script) {
        return ProgramResult.of(
                Map.of("HOME", root.toString(), "PATH", root + "/usr/local/bin:" + System.getenv("PATH")),
                List.of("bash", "-euc", "cd\n" + translate(script)));
    }

    /** Runs the command line of a unit that setup wrote. */
    Daemon startUnit(String name) {
        Matcher exec = Pattern.compile("(?m)^ExecStart=(.*)$")
                .matcher(Folders.read(root.resolve("etc/systemd/system/" + name + ".service")));
        assertThat(exec.find()).isTrue();
        return start(name, List.of(translate(exec.group(1)).split(" ")));
    }

    Daemon start(String name, List<String> command) {
        Daemon daemon = new Daemon(name, command, root.resolve(name + ".log"));
        daemons.add(daemon);
        return daemon.start();
    }

    @Override
    public void close() {
        daemons.forEach(Daemon::kill);
        // To the test's report, where a failure can be read.
        daemons.forEach(daemon -> System.out.println("--- " + daemon.name() + "\n" + daemon.output()));
        MountPoints.under(root).forEach(MountPoints::unmount);
        Folders.delete(root);
    }
}
