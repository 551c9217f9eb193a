package berth.client.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the command for as long as its lease holds, passes signals to it, and leaves none of its processes behind. */
final class CommandSupervisor implements AutoCloseable {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(5);
    private static final Duration TICK = Duration.ofMillis(200);
    private static final int SIGNALLED = 128;

    private final List<String> line;
    private final Consumer<String> notes;
    private final Watchdog watchdog = new Watchdog();
    private @Nullable Process child;
    private @Nullable RunFailure interruption;

    CommandSupervisor(List<String> line, Consumer<String> notes) {
        this.line = line;
        this.notes = notes;
    }

    synchronized void onSignal(String name, int number) {
        if (child == null) {
            if (name.equals("INT") || name.equals("TERM") || name.equals("HUP")) {
                interruption = new RunFailure("Got SIG" + name + " before the command started.", SIGNALLED + number);
            }
        } else if (child.isAlive() && !(name.equals("INT") && ownsTerminal())) {
            // The shell's own kill, since the JDK sends only two signals and small systems have no such program.
            ProgramLauncher.succeeds(
                    List.of("/bin/sh", "-c", "kill -s \"$0\" \"$1\"", name, String.valueOf(child.pid())));
        }
    }

    /** Throws if a signal has asked to end before the command started. */
    synchronized void requireWanted() {
        if (interruption != null) {
            throw interruption;
        }
    }

    /** Returns the command's exit code. Call it from the main thread: the command dies with the one that starts it. */
    int run(String owner, OwnerLease lease, Map<String, String> variables) throws InterruptedException {
        watchdog.awaitReady();
        watchdog.allow(owner, 0, lease.timeLeft());
        Process process = start(owner, variables);
        ProcessTree tree = new ProcessTree(owner);
        tree.add(process.toHandle());
        try {
            Optional<String> loss = watch(process, tree, owner, lease);
            if (loss.isPresent()) {
                notes.accept(loss.get());
                throw new RunFailure("The command was stopped.");
            }
            return process.exitValue();
        } finally {
            // Also after a normal end: a child left in the background would write to a volume that has moved on.
            Duration spare = lease.timeLeft().minusSeconds(1);
            for (ProcessHandle survivor : tree.stop(spare.compareTo(TIME_TO_STOP) < 0 ? spare : TIME_TO_STOP)) {
                notes.accept("Process " + survivor.pid() + " of the command cannot be killed, and may hold up the"
                        + " detach.");
            }
        }
    }

    @Override
    public void close() {
        watchdog.close();
    }

    private Optional<String> watch(Process process, ProcessTree tree, String owner, OwnerLease lease)
            throws InterruptedException {
        long observeAt = System.nanoTime();
        do {
            if (System.nanoTime() - observeAt >= 0) {
                watchdog.allow(owner, process.pid(), lease.timeLeft());
                tree.observe();
                observeAt = System.nanoTime() + ProcessTree.OBSERVE_EVERY.toNanos();
            }
        } while (!process.waitFor(TICK.toMillis(), TimeUnit.MILLISECONDS)
                && lease.loss().isEmpty());
        return lease.loss();
    }

    private synchronized Process start(String owner, Map<String, String> variables) {
        requireWanted();
        ProcessBuilder builder = new ProcessBuilder(line).inheritIO();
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
