package berth.localcsi.os;

import static berth.localcsi.request.Refusals.precondition;

import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** An image has at most one writable and one read-only loop device. The kernel is asked for them; none is stored. */
public final class LoopDevices {
    // udev opens a device for a moment after each change.
    private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration POLL = Duration.ofMillis(20);

    private LoopDevices() {}

    /**
     * A loop device.
     *
     * @param closing it was detached while open, and goes when its last user does
     */
    public record Loop(Path device, boolean readOnly, boolean closing) {}

    public static boolean available() {
        return Files.isWritable(Path.of("/dev/loop-control"))
                && SystemTools.find("losetup").isPresent();
    }

    public static List<Loop> of(Path image) throws IOException {
        return SystemTools.run("losetup", "--list", "--noheadings", "--raw", "-O", "NAME,RO,AUTOCLEAR", "-j", image)
                .lines()
                .map(line -> line.split(" ", -1))
                .filter(fields -> fields.length == 3 && fields[0].startsWith("/dev/"))
                .map(fields -> new Loop(Path.of(fields[0]), fields[1].equals("1"), fields[2].equals("1")))
                .toList();
    }

    public static Path attach(Path image, boolean readOnly) throws IOException {
        for (Loop loop : of(image)) {
            if (loop.closing()) {
                // A closing device cannot be reused: the kernel may give its number to another image.
                throw stillOpen(loop);
            }
            if (loop.readOnly() == readOnly) {
                SystemTools.run("losetup", "--set-capacity", loop.device());
                return loop.device();
            }
        }
        return Path.of(
                readOnly
                        ? SystemTools.run("losetup", "--find", "--show", "--read-only", image)
                        : SystemTools.run("losetup", "--find", "--show", image));
    }

    public static void refreshSizes(Path image) throws IOException {
        for (Loop loop : of(image)) {
            SystemTools.run("losetup", "--set-capacity", loop.device());
        }
    }

    /** Returns once the image has no device, and refuses while a process still holds one. */
    public static void release(Path image) throws IOException {
        List<Loop> left = of(image);
        for (Loop loop : left) {
            if (!loop.closing()) {
                SystemTools.run("losetup", "--detach", loop.device());
            }
        }
        long began = System.nanoTime();
        while (!left.isEmpty()) {
            if (System.nanoTime() - began > RELEASE_TIMEOUT.toNanos()) {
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
