package berth.localcsi;

import static berth.localcsi.Refusals.precondition;

import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** An image has at most one writable and one read-only loop device. The kernel is asked for them; none is stored. */
final class LoopDevices {
    // udev opens a device for a moment after each change.
    private static final Duration RELEASE_PATIENCE = Duration.ofSeconds(2);
    private static final Duration POLL = Duration.ofMillis(20);

    private LoopDevices() {}

    /**
     * A loop device.
     *
     * @param closing it was detached while open, and goes when its last user does
     */
    record Loop(Path device, boolean readOnly, boolean closing) {}

    static boolean available() {
        return Files.isWritable(Path.of("/dev/loop-control"))
                && Commands.find("losetup").isPresent();
    }

    static List<Loop> of(Path image) throws IOException {
        return Commands.run("losetup", "--list", "--noheadings", "--raw", "-O", "NAME,RO,AUTOCLEAR", "-j", image)
                .lines()
                .map(line -> line.split(" ", -1))
                .filter(fields -> fields.length == 3 && fields[0].startsWith("/dev/"))
                .map(fields -> new Loop(Path.of(fields[0]), fields[1].equals("1"), fields[2].equals("1")))
                .toList();
    }

    static Path attach(Path image, boolean readOnly) throws IOException {
        for (Loop loop : of(image)) {
            if (loop.closing()) {
                // Its number could pass to another image at any moment.
                throw stillOpen(loop);
            }
            if (loop.readOnly() == readOnly) {
                Commands.run("losetup", "--set-capacity", loop.device());
                return loop.device();
            }
        }
        return Path.of(
                readOnly
                        ? Commands.run("losetup", "--find", "--show", "--read-only", image)
                        : Commands.run("losetup", "--find", "--show", image));
    }

    static void refreshSizes(Path image) throws IOException {
        for (Loop loop : of(image)) {
            Commands.run("losetup", "--set-capacity", loop.device());
        }
    }

    /** Returns once the image has no device, and refuses while a process still holds one. */
    static void release(Path image) throws IOException {
        List<Loop> left = of(image);
        for (Loop loop : left) {
            if (!loop.closing()) {
                Commands.run("losetup", "--detach", loop.device());
            }
        }
        long began = System.nanoTime();
        while (!left.isEmpty()) {
            if (System.nanoTime() - began > RELEASE_PATIENCE.toNanos()) {
                throw stillOpen(left.get(0));
            }
            left = of(image);
            LockSupport.parkNanos(left.isEmpty() ? 0 : POLL.toNanos());
        }
    }

    private static StatusRuntimeException stillOpen(Loop loop) {
        return precondition(loop.device() + " is still open, or mounted in a container. Stop what is using it.");
    }
}
