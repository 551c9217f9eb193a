package berth.client.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * A command and all that it started. A process group would miss servers such as PostgreSQL, whose children each make
 * a session, and would take the terminal from the command. So a member is any process that was once seen to descend
 * from another, or that has the mark in its environment.
 */
final class ProcessTree {
    static final String MARK = "BERTH_RUN_OWNER";
    static final Duration OBSERVE_EVERY = Duration.ofSeconds(1);

    private static final Duration PAUSE = Duration.ofMillis(25);
    private static final Duration TIME_TO_DIE = Duration.ofSeconds(2);
    private static final boolean KERNEL_LISTS_CHILDREN = Files.exists(Path.of("/proc/thread-self/children"));

    private final String mark;
    private final Set<ProcessHandle> members = new HashSet<>();

    ProcessTree(String owner) {
        mark = "\0" + MARK + "=" + owner + "\0";
    }

    void add(ProcessHandle process) {
        members.add(process);
    }

    /** Adds the members' descendants now, since a process cannot be traced to the tree once its parent has exited. */
    void observe() {
        members.removeIf(member -> !isRunning(member));
        Deque<ProcessHandle> parents = new ArrayDeque<>(members);
        while (!parents.isEmpty()) {
            for (ProcessHandle child : children(parents.remove())) {
                if (!members.contains(child) && isRunning(child)) {
                    members.add(child);
                    parents.add(child);
                }
            }
        }
    }

    /** The JDK reads every process of the host to find them, so the kernel's own list is used where it has one. */
    private static List<ProcessHandle> children(ProcessHandle parent) {
        if (!KERNEL_LISTS_CHILDREN) {
            return parent.children().toList();
        }
        List<ProcessHandle> children = new ArrayList<>();
        for (String thread : requireNonNullElse(new File("/proc/" + parent.pid() + "/task").list(), new String[0])) {
            for (String pid : procFile(parent, "task/" + thread + "/children").split(" ", -1)) {
                if (!pid.isBlank()) {
                    ProcessHandle.of(Long.parseLong(pid)).ifPresent(children::add);
                }
            }
        }
        return children;
    }

    boolean isEmpty() {
        search();
        return members.isEmpty();
    }

    /** SIGTERM to all, and SIGKILL to those that outlast {@code grace}. Returns the survivors. */
    List<ProcessHandle> stop(Duration grace) {
        search();
        members.forEach(ProcessHandle::destroy);
        return untilGone(grace, member -> {}) ? List.of() : kill();
    }

    /** Returns the survivors: another user's processes, or ones stuck in the kernel. */
    List<ProcessHandle> kill() {
        search();
        untilGone(TIME_TO_DIE, ProcessHandle::destroyForcibly);
        return List.copyOf(members);
    }

    private boolean untilGone(Duration limit, Consumer<ProcessHandle> eachRound) {
        long end = System.nanoTime() + limit.toNanos();
        while (!members.isEmpty() && System.nanoTime() - end < 0) {
            members.forEach(eachRound);
            LockSupport.parkNanos(PAUSE.toNanos());
            search();
        }
        return members.isEmpty();
    }

    private void search() {
        ProcessHandle.allProcesses()
                .filter(process -> ("\0" + procFile(process, "environ")).contains(mark))
                .forEach(members::add);
        observe();
    }

    /** To the JDK a zombie is alive, and an orphan stays one for ever where process 1 reaps nothing. */
    static boolean isRunning(ProcessHandle process) {
        String status = procFile(process, "status");
        return process.isAlive() && !(status.contains("\nState:\tZ") && status.contains("\nThreads:\t1\n"));
    }

    /** Empty if the process is gone or another user's, or the system has no /proc. */
    static String procFile(ProcessHandle process, String name) {
        // A plain stream runs less code than a channel, and this is called each second.
        try (InputStream in = new FileInputStream("/proc/" + process.pid() + "/" + name)) {
            return new String(in.readAllBytes(), ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }
}
