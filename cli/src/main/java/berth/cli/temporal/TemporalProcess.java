package berth.cli.temporal;

import berth.io.StartupException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Temporal's development server as a child process, on loopback, with its database in a folder. */
public final class TemporalProcess implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofSeconds(60);
    private static final int STOP_SECONDS = 5;

    // Standard input is a pipe from this JVM, which closes however the JVM ends, kill -9 included.
    private static final String DIE_WITH_PARENT =
            "exec 3<&0; { read -r _ <&3; kill $$; } & exec \"$@\" </dev/null 3<&-";

    private static final List<String> TUNING = List.of(
            "--sqlite-pragma=journal_mode=WAL",
            // By default the server needs 300 ms for three activities in a row.
            "--dynamic-config-value=history.transferProcessorMaxPollRPS=10000",
            // A dev server would read its search attributes from the database for every row of a list.
            "--dynamic-config-value=system.forceSearchAttributesCacheRefreshOnRead=false");

    private final Process process;
    private final int port;
    private final Path log;

    private TemporalProcess(Process process, int port, Path log) {
        this.process = process;
        this.port = port;
        this.log = log;
    }

    /** Returns at once; see {@link #awaitListening}. A power cut can lose its last commits. */
    public static TemporalProcess start(Path binary, Path folder, int port, int uiPort) {
        return start(binary, folder, port, uiPort, List.of("--sqlite-pragma=synchronous=NORMAL"));
    }

    /** Like {@link #start}, but each commit is synced before it is answered. */
    public static TemporalProcess startSynced(Path binary, Path folder, int port, int uiPort, String namespace) {
        return start(
                binary, folder, port, uiPort, List.of("--sqlite-pragma=synchronous=FULL", "--namespace=" + namespace));
    }

    private static TemporalProcess start(Path binary, Path folder, int port, int uiPort, List<String> flags) {
        List<String> command = new ArrayList<>();
        // In a session of its own, Ctrl-C does not reach it, so it outlives the workers that still report to it.
        TemporalBinary.onPath("setsid", System.getenv()).ifPresent(setsid -> command.add(setsid.toString()));
        command.addAll(List.of("/bin/sh", "-c", DIE_WITH_PARENT, "temporal", binary.toString(), "server", "start-dev"));
        command.addAll(List.of("--ip=127.0.0.1", "--port=" + port, "--ui-port=" + uiPort));
        command.add("--db-filename=" + folder.resolve("temporal.db"));
        command.addAll(TUNING);
        command.addAll(flags);

        Path log = folder.resolve("temporal.log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(Redirect.to(log.toFile()));
        builder.environment().put("TEMPORAL_VERSION_CHECK_DISABLED", "1");
        try {
            return new TemporalProcess(builder.start(), port, log);
        } catch (IOException e) {
            throw new StartupException("Cannot run " + binary + ": " + e.getMessage(), e);
        }
    }

    public void awaitListening() throws InterruptedException {
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (!isListening()) {
            if (process.waitFor(25, TimeUnit.MILLISECONDS)) {
                throw stopped();
            }
            if (System.nanoTime() > deadline) {
                throw new StartupException("The Temporal server did not start in a minute. " + lastLogLine());
            }
        }
    }

    /** Fails when the process ends. */
    public CompletableFuture<Void> failure() {
        return process.onExit().thenRun(() -> {
            throw stopped();
        });
    }

    /** Quotes the log, since a demo's is deleted with its folder. */
    private StartupException stopped() {
        return new StartupException(
                "The Temporal server stopped with exit code " + process.exitValue() + ". " + lastLogLine());
    }

    private String lastLogLine() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .reduce((earlier, later) -> later)
                    .map(last -> "The last line of " + log + " is: " + last)
                    .orElse("It printed nothing.");
        } catch (IOException e) {
            return "Its log, " + log + ", cannot be read.";
        }
    }

    private boolean isListening() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    @Override
    public void close() {
        process.destroy();
        try {
            if (!process.waitFor(STOP_SECONDS, TimeUnit.SECONDS)) {
                process.destroyForcibly().waitFor();
            }
        } catch (InterruptedException e) {
            process.destroyForcibly();
            Thread.currentThread().interrupt();
        }
    }
}
