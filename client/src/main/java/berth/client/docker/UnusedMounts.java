package berth.client.docker;

import berth.client.docker.counts.MountCounts;
import berth.client.host.VolumeUse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** Drops the counts of volumes that nothing on this host uses, since an engine that restarts forgets its Unmounts. */
final class UnusedMounts {
    /** A container starts some time after its Mount. */
    static final Duration GRACE = Duration.ofMinutes(1);

    private static final Duration LOOK_EVERY = Duration.ofSeconds(10);

    private record Sighting(VolumeUse.Verdict verdict, long sinceNanos) {}

    private final MountCounts counts;
    private final Function<String, VolumeUse> finder;
    private final LongSupplier nanoTime;
    private final Consumer<String> log;
    // A Mount changes the key, so its minute starts afresh.
    private final Map<MountCounts.Held, Sighting> sightings = new HashMap<>();

    UnusedMounts(MountCounts counts, Function<String, VolumeUse> finder, LongSupplier nanoTime, Consumer<String> log) {
        this.counts = counts;
        this.finder = finder;
        this.nanoTime = nanoTime;
        this.log = log;
    }

    /** Runs until the thread is interrupted. */
    void watch() {
        try {
            while (true) {
                look();
                Thread.sleep(LOOK_EVERY.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Drops each count whose volume was unused at every look for a minute. For one thread at a time. */
    void look() {
        List<MountCounts.Held> all = counts.allHeld();
        sightings.keySet().retainAll(all);
        for (MountCounts.Held held : all) {
            VolumeUse use = finder.apply(held.path());
            long now = nanoTime.getAsLong();
            Sighting first = sightings.get(held);
            if (first == null || first.verdict() != use.verdict()) {
                sightings.put(held, new Sighting(use.verdict(), now));
                if (use.verdict() == VolumeUse.Verdict.UNKNOWN) {
                    log.accept(cannotTell(held, use));
                }
            } else if (use.verdict() == VolumeUse.Verdict.UNUSED && now - first.sinceNanos() >= GRACE.toNanos()) {
                drop(held);
            }
        }
    }

    /** Drops the volume's count now if nothing uses it. Returns a sentence on why it is kept, or else "". */
    String dropIfUnused(String volume) {
        for (MountCounts.Held held : counts.allHeld()) {
            if (held.volume().equals(volume)) {
                VolumeUse use = finder.apply(held.path());
                return switch (use.verdict()) {
                    case USED -> use.why();
                    case UNKNOWN -> cannotTell(held, use);
                    case UNUSED -> drop(held) ? "" : "A container here is mounting it.";
                };
            }
        }
        return "";
    }

    private boolean drop(MountCounts.Held held) {
        boolean dropped = counts.clearUnlessMountedSince(held);
        if (dropped) {
            log.accept("Nothing on this host uses volume " + held.volume() + ", so its count is dropped.");
        }
        return dropped;
    }

    private static String cannotTell(MountCounts.Held held, VolumeUse use) {
        return "The plugin cannot tell whether volume " + held.volume() + " is in use here, and keeps its count. "
                + use.why();
    }
}
