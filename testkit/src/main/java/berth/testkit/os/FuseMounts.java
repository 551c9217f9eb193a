package berth.testkit.os;

import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** Real FUSE mounts that no daemon serves. They need root and {@code /dev/fuse}. */
public final class FuseMounts {
    private static final String MOUNT = "exec 3<>/dev/fuse && mount -n -i -c -t fuse"
            + " -o fd=3,rootmode=40000,user_id=0,group_id=0,allow_other unserved \"$0\"";

    private FuseMounts() {}

    /** Whether this process may make them, as tried in the given folder. */
    public static boolean possibleIn(Path folder) {
        Path trial = Folders.create(folder.resolve("fuse-trial-" + UUID.randomUUID()));
        boolean permitted = Programs.succeeds("sh", "-c", MOUNT, trial.toString());
        if (permitted) {
            MountPoints.unmount(trial);
        }
        Folders.delete(trial);
        return permitted;
    }

    /** Its daemon has died, so every use of it fails with ENOTCONN. */
    public static void mountDead(Path at) {
        Programs.run("sh", "-c", MOUNT, at.toString());
    }

    /** A daemon that mounts and never answers. Every use of the mount blocks until that process ends. */
    public static List<String> hangingDaemon(Path at) {
        return List.of("sh", "-c", MOUNT + " && exec sleep infinity", at.toString());
    }
}
