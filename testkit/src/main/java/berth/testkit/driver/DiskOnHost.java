package berth.testkit.driver;

import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One disk's attachment and mounts on one host. Guarded by the storage's lock. */
final class DiskOnHost {
    enum Link {
        NONE,
        ATTACHED,
        /** Attached by someone other than the orchestrator. */
        STRAY,
        /** Detached by someone else, so the orchestrator still takes it to be attached. */
        DROPPED,
        /** Detached from a fenced host, whose mounts now lead nowhere. */
        SEVERED
    }

    final String host;
    /** Each target, and whether it is read-only. */
    final Map<Path, Boolean> targets = new TreeMap<>();

    /** The staging and target paths that were unmounted without the orchestrator's knowledge. */
    final Set<Path> lost = new TreeSet<>();

    Link link = Link.NONE;

    @Nullable
    Path staging;

    DiskOnHost(String host) {
        this.host = host;
    }

    boolean attached() {
        return link == Link.ATTACHED || link == Link.STRAY;
    }

    /** Whether the orchestrator attached it and has not taken that back. */
    boolean granted() {
        return link == Link.ATTACHED || link == Link.DROPPED;
    }

    boolean mounted() {
        return staging != null || !targets.isEmpty();
    }

    boolean inUse() {
        return granted() || (mounted() && link != Link.SEVERED);
    }

    boolean writing() {
        return link != Link.SEVERED && targets.containsValue(false);
    }
}
