package berth.cli.e2e;

import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.stack.Await;
import berth.testkit.stack.Stack;
import java.nio.file.Path;
import java.util.List;

/** Starts processes that use a volume until they are killed. Each is a {@code sleep} once it has taken hold. */
final class Workloads {
    private static final String HOLD = " && exec sleep infinity";

    /** A new namespace has a copy of every other scenario's mounts, which would hold up their detaches. */
    private static final String DROP_OTHERS = "cut -d' ' -f5 /proc/self/mountinfo | grep -E '/(volumes|disks)/'"
            + " | grep -vF \"$0/\" | sort -r | xargs -r -n1 umount -n -l -c -i; true";

    private Workloads() {}

    static Daemon withOpenFile(Stack stack, Path mount) {
        return start(stack, "sh", "-c", "exec 3>\"$0/log\"" + HOLD, mount.toString());
    }

    static Daemon withWorkingFolder(Stack stack, Path mount) {
        return start(stack, "sh", "-c", "cd \"$0\"" + HOLD, mount.toString());
    }

    /** {@code propagation} is {@code private} or {@code slave}. */
    static Daemon inNamespace(Stack stack, Path mount, String propagation) {
        String volume = mount.resolve("../..").normalize().toString();
        return start(stack, "unshare", "--mount", "--propagation", propagation, "sh", "-c", DROP_OTHERS + HOLD, volume);
    }

    private static Daemon start(Stack stack, String... command) {
        Daemon workload = stack.startProgram("workload", List.of(command));
        Await.that("the workload to take hold").until(() -> {
            workload.requireAlive();
            return Folders.read(Path.of("/proc/" + workload.pid() + "/comm")).equals("sleep\n");
        });
        return workload;
    }
}
