package berth.testkit.os;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A long-running process that can be killed, frozen and started again. Each start appends to the same log. */
public final class Daemon {
    /** With util-linux's setpriv, a child dies with its parent even when the parent gets no chance to clean up. */
    private static final List<String> DIE_WITH_PARENT = Programs.succeeds("setpriv", "--pdeathsig", "KILL", "true")
            ? List.of("setpriv", "--pdeathsig", "KILL")
            : List.of();

    /** The kernel sends that signal when the spawning thread ends, so all children are spawned on one that stays. */
    private static final Executor PARENT = Executors.newSingleThreadExecutor(work -> {
        Thread thread = new Thread(work, "daemon-parent");
        thread.setDaemon(true);
        return thread;
    });

    private final String name;
    private final List<String> command;
    private final Path log;
    private @Nullable Process process;
    private boolean retired;

    public Daemon(String name, List<String> command, Path log) {
        this.name = name;
        this.command = List.copyOf(command);
        this.log = log;
    }

    /** A command whose environment has none of the user's own berth or Temporal settings. */
    public static ProcessBuilder isolated(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment()
                .keySet()
                .removeIf(key ->
                        (key.startsWith("BERTH_") && !key.startsWith("BERTH_JAVA")) || key.startsWith("TEMPORAL_"));
        builder.environment().put("TEMPORAL_VERSION_CHECK_DISABLED", "1");
        return builder;
    }

    public String name() {
        return name;
    }

    /** Does nothing if it is running. */
    public synchronized Daemon start() {
        if (retired) {
            throw new IllegalStateException(name + " has been retired");
        }
        if (!alive()) {
            List<String> line = new ArrayList<>(DIE_WITH_PARENT);
            line.addAll(command);
            ProcessBuilder builder = isolated(line)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
            process =
                    CompletableFuture.supplyAsync(() -> spawn(builder), PARENT).join();
        }
        return this;
    }

    private static Process spawn(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public synchronized boolean alive() {
        return process != null && process.isAlive();
    }

    /** {@code kill -9}, of its children too. Returns once it is gone. */
    public synchronized void kill() {
        if (process != null && process.isAlive()) {
            List<ProcessHandle> children = process.descendants().toList();
            process.destroyForcibly().onExit().join();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    /** Kills it for good, so that a test thread which is still running cannot bring it back after the clean-up. */
    public synchronized void retire() {
        retired = true;
        kill();
    }

    /** SIGTERM, without waiting. */
    public void terminate() {
        signal("TERM");
    }

    /** SIGSTOP. */
    public void freeze() {
        signal("STOP");
    }

    /** SIGCONT, unless it has been killed meanwhile. */
    public synchronized void thaw() {
        if (alive()) {
            signal("CONT");
        }
    }

    /** Returns the exit code. */
    public int awaitExit(Duration limit) {
        return started()
                .onExit()
                .orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS)
                .join()
                .exitValue();
    }

    public long pid() {
        return started().pid();
    }

    public long residentBytes() {
        return Folders.read(Path.of("/proc/" + pid() + "/status"))
                .lines()
                .filter(line -> line.startsWith("VmRSS:"))
                .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    /** All that it has printed, on either stream. */
    public String output() {
        return Folders.read(log);
    }

    /** For a wait that would otherwise run to its limit for a process that has died. */
    public void requireAlive() {
        if (!alive()) {
            throw new IllegalStateException(name + " has exited. Its log:\n" + output());
        }
    }

    private synchronized void signal(String signal) {
        requireAlive();
        // The shell's own kill, since minimal systems have no program of that name.
        Programs.run("sh", "-c", "kill -s \"$0\" \"$1\"", signal, String.valueOf(pid()));
    }

    private synchronized Process started() {
        if (process == null) {
            throw new IllegalStateException(name + " was never started");
        }
        return process;
    }
}
