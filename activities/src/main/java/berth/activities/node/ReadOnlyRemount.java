package berth.activities.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.activities.host.MountCopies;
import berth.activities.host.MountEntry;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A driver makes a read-only target by a bind and then a remount. The kernel propagates only the bind, so a driver in
 * a container leaves the host's copy writable. This repeats the driver's remount in the other mount namespaces.
 */
final class ReadOnlyRemount {
    private static final Logger LOG = LoggerFactory.getLogger(ReadOnlyRemount.class);
    private static final long LIMIT_SECONDS = 10;

    private ReadOnlyRemount() {}

    /** Does nothing if the mount is writable everywhere, since the driver has then ignored the request. */
    static void propagate(MountEntry target) {
        MountCopies copies = MountCopies.of(target);
        if (copies.anyReadOnly()) {
            copies.writableIn().forEach(pid -> remount(target.point(), pid));
        }
    }

    private static void remount(String point, int pid) {
        try {
            Process mount = new ProcessBuilder(
                            "mount",
                            "--no-mtab",
                            "--internal-only",
                            "--namespace",
                            String.valueOf(pid),
                            "--options",
                            "remount,bind,ro",
                            "--target",
                            point)
                    .redirectErrorStream(true)
                    .start();
            if (mount.onExit()
                    .completeOnTimeout(mount, LIMIT_SECONDS, TimeUnit.SECONDS)
                    .join()
                    .isAlive()) {
                mount.destroyForcibly();
            } else if (mount.exitValue() != 0) {
                LOG.warn(
                        "{} stays writable for process {}: {}",
                        point,
                        pid,
                        new String(mount.getInputStream().readAllBytes(), UTF_8).strip());
            }
        } catch (IOException e) {
            LOG.warn("{} stays writable for process {}: {}", point, pid, e.toString());
        }
    }
}
