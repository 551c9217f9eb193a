package berth.client.docker;

import berth.client.docker.counts.MountCounts;
import berth.client.docker.counts.SharedAttachment;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Mount and Unmount. All of a host's containers share one attachment of a volume, and the last to leave ends it. */
final class MountCalls {
    private final MountCounts counts;
    private final MountAttacher attacher;
    private final MountDetacher detacher;
    private final Consumer<String> log;
    private final Set<String> beingMounted = ConcurrentHashMap.newKeySet();

    MountCalls(MountCounts counts, MountAttacher attacher, MountDetacher detacher, Consumer<String> log) {
        this.counts = counts;
        this.attacher = attacher;
        this.detacher = detacher;
        this.log = log;
    }

    /** Returns the path. The holder is on disk by then: counting one too many is safe, and one too few is not. */
    String mount(String volume, String id, CallDeadline deadline) {
        while (!beingMounted.add(volume)) {
            deadline.pause("Volume " + volume + " is still being attached for another container. `berth explain "
                    + volume + "` shows why.");
        }
        try {
            return share(volume, id, deadline).orElseGet(() -> attach(volume, id, deadline));
        } catch (RuntimeException e) {
            detacher.detachNow(volume);
            throw e;
        } finally {
            beingMounted.remove(volume);
        }
    }

    /** Never fails, since neither engine repeats an Unmount that failed. */
    void unmount(String volume, String id) {
        counts.removeHolder(volume, id);
        detacher.detachNow(volume);
    }

    Optional<String> path(String volume) {
        return counts.held(volume).map(SharedAttachment::path);
    }

    private Optional<String> share(String volume, String id, CallDeadline deadline) {
        return counts.pinHeld(volume).flatMap(shared -> {
            try {
                Optional<String> path = attacher.confirm(shared, deadline);
                if (path.isPresent()) {
                    counts.addHolder(shared, id, path.get());
                } else {
                    log.accept("Volume " + volume + " was detached without this plugin. Its count starts afresh.");
                    counts.clearHolders(shared);
                }
                return path;
            } finally {
                counts.unpin(shared);
            }
        });
    }

    private String attach(String volume, String id, CallDeadline deadline) {
        SharedAttachment shared = counts.pinNew(volume);
        try {
            String path = attacher.attach(shared, deadline);
            counts.addHolder(shared, id, path);
            log.accept("Attached volume " + volume + " (" + shared.attachment() + ").");
            return path;
        } finally {
            counts.unpin(shared);
        }
    }
}
