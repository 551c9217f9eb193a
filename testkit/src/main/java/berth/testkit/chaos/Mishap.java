package berth.testkit.chaos;

import berth.testkit.os.Mounter;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What goes wrong for one volume, between two of its tenant's requests. */
enum Mishap {
    DEAD_TARGET,
    DEAD_STAGE,
    LOST_TARGET,
    LOST_STAGE,
    SMALLER_VOLUME,
    NO_CONTENT_SOURCE,
    WRITABLE_MOUNT,
    UNFINISHED_GROWTH,
    HUNG_UP_ATTACH,
    HUNG_UP_CREATE,
    TERMINATED_VOLUME;

    /** Those that this process can bring about. A symbolic link cannot be read-only. */
    static List<Mishap> possible(Mounter mounter, boolean fuse) {
        Set<Mishap> possible = EnumSet.allOf(Mishap.class);
        if (mounter != Mounter.BIND_MOUNTS) {
            possible.remove(WRITABLE_MOUNT);
        }
        if (mounter != Mounter.BIND_MOUNTS || !fuse) {
            possible.removeAll(List.of(DEAD_TARGET, DEAD_STAGE));
        }
        return List.copyOf(possible);
    }
}
