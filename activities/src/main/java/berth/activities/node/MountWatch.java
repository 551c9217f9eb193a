package berth.activities.node;

import berth.activities.host.MountEntry;
import berth.model.id.AttachmentName;
import berth.model.id.VolumeId;
import berth.workflows.info.MountFinding;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Checks each mount that this worker holds, and reports what has changed. No check runs beside a step for its volume. */
public final class MountWatch {
    private final DataFolder folder;
    private final HeldVolumes held;
    private final DriverConditions drivers;
    private final UsageMeter usage;
    private final Probes probes = new Probes();
    private final Map<Target, MountFinding> reported = new ConcurrentHashMap<>();
    private final LoadingCache<VolumeId, Steps> steps =
            CacheBuilder.newBuilder().weakValues().build(CacheLoader.from(Steps::new));

    private record Target(VolumeId volume, AttachmentName name) {}

    /** A volume's steps, guarded by this object. */
    private static final class Steps {
        private int running;
        private long lastEndNanos = System.nanoTime() - Duration.ofDays(1).toNanos();
    }

    /** Tells a volume's workflow. Returns false if that is not running. */
    public interface Listener {
        boolean found(VolumeId volume, AttachmentName name, MountFinding finding);
    }

    public MountWatch(DataFolder folder, HeldVolumes held, DriverConditions drivers, UsageMeter usage) {
        this.usage = usage;
        this.folder = folder;
        this.held = held;
        this.drivers = drivers;
    }

    /** What {@code listener} does not take, or throws on, is reported again by the next check. */
    public void check(Listener listener) {
        held.saveAgain();
        // Referred to until the end, so that each remembers a step that ends after the mount table was read.
        Map<VolumeId, Steps> volumes = held.all().stream()
                .map(each -> each.site().volume())
                .collect(Collectors.toMap(volume -> volume, steps::getUnchecked));
        long readAtNanos = System.nanoTime();
        NavigableMap<String, MountEntry> mounts = volumes.isEmpty() ? new TreeMap<>() : folder.mounts();
        Map<Target, MountFinding> changes = new HashMap<>();
        for (HeldVolume volume : held.all()) {
            Steps guard = volumes.get(volume.site().volume());
            if (guard != null) {
                synchronized (guard) {
                    if (guard.running == 0 && guard.lastEndNanos - readAtNanos < 0) {
                        changes.putAll(changesOf(volume, mounts));
                        readUsage(volume, mounts);
                    }
                }
            }
        }
        usage.keepOnly(held.all().stream()
                .filter(each -> !each.targets().isEmpty())
                .map(each -> each.site().volume())
                .collect(Collectors.toSet()));
        changes.forEach((target, finding) -> {
            if (listener.found(target.volume(), target.name(), finding)) {
                reported.put(target, finding);
            }
        });
        reported.keySet()
                .removeIf(target -> held.of(target.volume())
                        .flatMap(each -> each.target(target.name()))
                        .isEmpty());
    }

    /** For each volume that is mounted, whether any of its mounts was last found abnormal. */
    public Map<VolumeId, Boolean> abnormal() {
        return held.all().stream()
                .filter(each -> !each.targets().isEmpty())
                .collect(Collectors.toMap(
                        each -> each.site().volume(),
                        each -> each.targets().stream()
                                .anyMatch(target -> lastReported(each.site().volume(), target)
                                                .message()
                                        != null)));
    }

    /** Runs a step with no check beside it. */
    <R> R during(VolumeId volume, Supplier<R> step) {
        Steps guard = steps.getUnchecked(volume);
        synchronized (guard) {
            guard.running++;
        }
        try {
            probes.settle(volume);
            return step.get();
        } finally {
            synchronized (guard) {
                guard.running--;
                guard.lastEndNanos = System.nanoTime();
            }
        }
    }

    /** Applies what was read, unless a step has run since before the read. Returns whether it did. */
    <T> boolean unlessStepped(VolumeId volume, Supplier<T> read, Consumer<T> apply) {
        Steps guard = steps.getUnchecked(volume);
        long readAtNanos = System.nanoTime();
        T value = read.get();
        synchronized (guard) {
            boolean quiet = guard.running == 0 && guard.lastEndNanos - readAtNanos < 0;
            if (quiet) {
                apply.accept(value);
            }
            return quiet;
        }
    }

    /** What the volume's workflow has last been told of this mount. */
    MountFinding lastReported(VolumeId volume, HeldVolume.Target target) {
        MountFinding last = reported.get(new Target(volume, target.name()));
        return last != null && Objects.equals(last.mountedAt(), target.mountedAt())
                ? last
                : MountFinding.normal(target.mountedAt());
    }

    void wasReported(VolumeId volume, AttachmentName name, MountFinding finding) {
        reported.putIfAbsent(new Target(volume, name), finding);
    }

    /** Where a mount has vanished, the figures would be those of the host's own disk. */
    private void readUsage(HeldVolume volume, NavigableMap<String, MountEntry> mounts) {
        volume.targets().stream()
                .filter(target -> target.mount() == null
                        || mounts.containsKey(target.mount().point()))
                .findFirst()
                .ifPresent(target ->
                        usage.read(volume, target, folder.of(volume.site().volume()), probes));
    }

    private Map<Target, MountFinding> changesOf(HeldVolume volume, NavigableMap<String, MountEntry> mounts) {
        VolumeId id = volume.site().volume();
        VolumePaths paths = folder.of(id);
        MountCheck check = new MountCheck(volume, paths, mounts, probes);
        Map<Target, MountFinding> changes = new HashMap<>();
        for (HeldVolume.Target target : volume.targets()) {
            MountFinding last = lastReported(id, target);
            check.of(target, last, () -> drivers.of(volume, target, paths, probes))
                    .filter(finding -> !finding.equals(last))
                    .ifPresent(finding -> changes.put(new Target(id, target.name()), finding));
        }
        return changes;
    }
}
