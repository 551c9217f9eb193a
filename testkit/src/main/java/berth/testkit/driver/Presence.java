package berth.testkit.driver;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What there is of one disk on one host. Guarded by the storage's lock. */
final class Presence {
    enum Link {
        NONE,
        ATTACHED,
        /** Attached behind the orchestrator's back. */
        STRAY,
        /** Detached behind the orchestrator's back, which has every reason to think it attached. */
        DROPPED,
        /** Detached from a fenced host, whose mounts now lead nowhere. */
        SEVERED
    }

    final String host;
    /** Each target, and whether it is read-only. */
    final Map<Path, Boolean> targets = new TreeMap<>();

    Link link = Link.NONE;

    @Nullable
    Path staging;

    Presence(String host) {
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
