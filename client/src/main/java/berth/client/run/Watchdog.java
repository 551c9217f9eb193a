package berth.client.run;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A small second process that kills the command if this one is killed or frozen. The kernel's parent-death signal is
 * not enough: it reaches the first child alone, and not even that once it changes user.
 */
final class Watchdog implements AutoCloseable {
    private static final List<String> SMALL_JVM =
            List.of("-Xmx32m", "-Xms4m", "-Xmn2m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData");
    /** Without these, an idle JVM compiles code that runs once a second, and wakes five times as often to tidy up. */
    private static final List<String> QUIET_JVM = List.of(
            "-XX:CompileThresholdScaling=20",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:AsyncDeflationInterval=30000",
            "-XX:GuaranteedSafepointInterval=30000");

    private final Map<String, String> apiVariables;
    private final boolean releases;
    private Process process;

    /** If it {@code releases}, it also frees the volumes after a kill, through the API that the variables lead to. */
    Watchdog(Map<String, String> apiVariables, boolean releases) {
        this.apiVariables = apiVariables;
        this.releases = releases;
        this.process = spawn();
    }

    void awaitReady() {
        try {
            if (process.getInputStream().read() < 0) {
                throw cannotStart("it ended at once");
            }
        } catch (IOException e) {
            throw cannotStart(e.toString());
        }
    }

    /** The command may live for {@code time} more. Its {@code pid} is 0 until it has started. */
    void allow(String owner, long pid, Duration time) {
        byte[] line = (owner + " " + pid + " " + time.toMillis() + "\n").getBytes(US_ASCII);
        if (!send(line)) {
            process.destroyForcibly();
            process = spawn();
            send(line);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }

    private boolean send(byte[] line) {
        try {
            process.getOutputStream().write(line);
            process.getOutputStream().flush();
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private Process spawn() {
        List<String> command = new ArrayList<>();
        // In a session of its own, it outlives a signal to the whole process group, and Ctrl-Z.
        ProgramLauncher.find("setsid").ifPresent(setsid -> command.add(setsid.toString()));
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(SMALL_JVM);
        command.addAll(QUIET_JVM);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), WatchdogMain.class.getName()));
        if (releases) {
            command.add(WatchdogMain.RELEASE);
        }
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().clear();
        builder.environment().putAll(apiVariables);
        // The JVM needs the locale to open a jar whose path is not ASCII.
        for (String name : List.of("LANG", "LC_ALL", "LC_CTYPE")) {
            builder.environment().compute(name, (same, none) -> System.getenv(name));
        }
        try {
            return builder.start();
        } catch (IOException e) {
            throw cannotStart(e.toString());
        }
    }

    private static RunFailure cannotStart(String why) {
        return new RunFailure("Cannot start the process that guards the command (" + why + ").");
    }
}
