package berth.client.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the command for as long as its volumes are held, passes signals to it, and leaves none of its processes behind. */
final class CommandSupervisor implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(500);
    private static final int SIGNALLED = 128;
    private static final int SIGKILL = 9;

    private final List<String> line;
    private final List<String> hiddenVariables;
    private final StopPolicy stop;
    private final Watchdog watchdog;
    private final Consumer<String> notes;
    private @Nullable Process child;
    private @Nullable RunFailure interruption;
    private @Nullable Long killAtNanos;
    private int requestsToEnd;

    CommandSupervisor(
            List<String> line,
            List<String> hiddenVariables,
            StopPolicy stop,
            Watchdog watchdog,
            Consumer<String> notes) {
        this.line = line;
        this.hiddenVariables = hiddenVariables;
        this.stop = stop;
        this.watchdog = watchdog;
        this.notes = notes;
    }

    synchronized void onSignal(String name, int number) {
        boolean asksToEnd = name.equals("INT") || name.equals(StopPolicy.TERM) || name.equals("HUP");
        requestsToEnd += asksToEnd ? 1 : 0;
        if (child == null) {
            if (asksToEnd) {
                interruption = new RunFailure("Got SIG" + name + " before the command started.", SIGNALLED + number);
            }
        } else if (name.equals(StopPolicy.TERM)) {
            if (stop.boundsSigterm() && killAtNanos == null) {
                killAtNanos = System.nanoTime() + stop.timeout().toNanos();
            }
            signal(child, stop.signal());
        } else if (!(name.equals("INT") && ownsTerminal())) {
            signal(child, name);
        }
    }

    /** Throws if a signal has asked to end before the command started. */
    synchronized void requireWanted() {
        if (interruption != null) {
            throw interruption;
        }
    }

    /** Turns true when a signal asks to end from now on. */
    BooleanSupplier nextRequestToEnd() {
        int before = requestsToEnd();
        return () -> requestsToEnd() > before;
    }

    /** Tells the watchdog of an owner without a lease before it attaches anything, since a kill may come in the queue. */
    void guard(String owner) {
        watchdog.allow(owner, 0, LeaselessHold.UNLIMITED);
    }

    /** Returns the command's exit code. Call it from the main thread: the command dies with the one that starts it. */
    int run(String owner, VolumeHold hold, Map<String, String> variables) throws InterruptedException {
        watchdog.awaitReady();
        watchdog.allow(owner, 0, hold.timeLeft());
        Process process = start(owner, variables);
        ProcessTree tree = new ProcessTree(owner);
        tree.add(process.toHandle());
        Optional<String> loss;
        try {
            loss = watch(process, tree, owner, hold);
            loss.ifPresent(notes);
        } finally {
            // Also after a normal end: a child left in the background would write to a volume that has moved on.
            stop(process, tree, hold);
        }
        if (loss.isPresent()) {
            throw new RunFailure("The command was stopped.");
        }
        return process.waitFor(1, TimeUnit.SECONDS) ? process.exitValue() : SIGNALLED + SIGKILL;
    }

    @Override
    public void close() {
        watchdog.close();
    }

    private Optional<String> watch(Process process, ProcessTree tree, String owner, VolumeHold hold)
            throws InterruptedException {
        long observeAt = System.nanoTime();
        do {
            if (System.nanoTime() - observeAt >= 0) {
                watchdog.allow(owner, process.pid(), hold.timeLeft());
                tree.observe();
                observeAt = System.nanoTime() + ProcessTree.OBSERVE_EVERY.toNanos();
            }
        } while (!process.waitFor(TICK.toMillis(), TimeUnit.MILLISECONDS)
                && hold.loss().isEmpty()
                && !isOverdue());
        return hold.loss();
    }

    private void stop(Process process, ProcessTree tree, VolumeHold hold) throws InterruptedException {
        long grace = Math.min(nanosToStop(), hold.timeLeft().minusSeconds(1).toNanos());
        long killAt = System.nanoTime() + grace;
        if (grace > 0 && !stop.signal().equals(StopPolicy.TERM)) {
            // The command alone gets its own signal, which may mean something else to its children.
            tree.observe();
            signal(process, stop.signal());
            process.waitFor(grace, TimeUnit.NANOSECONDS);
        }
        for (ProcessHandle survivor : tree.stop(Duration.ofNanos(killAt - System.nanoTime()))) {
            notes.accept("Process " + survivor.pid() + " of the command cannot be killed, and may hold up the detach.");
        }
    }

    private synchronized long nanosToStop() {
        return killAtNanos == null ? stop.timeout().toNanos() : killAtNanos - System.nanoTime();
    }

    private synchronized boolean isOverdue() {
        return killAtNanos != null && nanosToStop() <= 0;
    }

    private synchronized int requestsToEnd() {
        return requestsToEnd;
    }

    private static void signal(Process process, String name) {
        if (process.isAlive()) {
            // The shell's own kill, since the JDK sends only two signals and small systems have no such program.
            ProgramLauncher.succeeds(
                    List.of("/bin/sh", "-c", "kill -s \"$0\" \"$1\"", name, String.valueOf(process.pid())));
        }
    }

    private synchronized Process start(String owner, Map<String, String> variables) {
        requireWanted();
        ProcessBuilder builder = new ProcessBuilder(line).inheritIO();
        hiddenVariables.forEach(builder.environment()::remove);
        builder.environment().putAll(variables);
        builder.environment().put(ProcessTree.MARK, owner);
        try {
            child = builder.start();
            return child;
        } catch (IOException e) {
            throw new RunFailure(e.getMessage() + ".", ProgramLauncher.NOT_EXECUTABLE);
        }
    }

    /** A terminal sends Ctrl-C to the command as well, and many programs take a second one as "abort". */
    private static boolean ownsTerminal() {
        String stat = ProcessTree.procFile(ProcessHandle.current(), "stat");
        // After the name come: state, parent, process group, session, terminal, the terminal's process group.
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
        try {
            String input = Files.readSymbolicLink(Path.of("/proc/self/fd/0")).toString();
            return fields.length > 5 && fields[2].equals(fields[5]) && input.matches("/dev/(pts/|tty|console).*");
        } catch (IOException e) {
            return false;
        }
    }
}
