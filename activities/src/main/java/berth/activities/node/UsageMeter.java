package berth.activities.node;

import static java.util.Objects.requireNonNullElse;

import berth.activities.plugin.PluginConnection;
import berth.csi.v1.NodeGetVolumeStatsResponse;
import berth.csi.v1.NodeGrpc;
import berth.csi.v1.VolumeUsage;
import berth.model.csi.Feature;
import berth.model.csi.Fingerprint;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.report.UsageReading;
import berth.model.report.VolumeStats;
import com.google.common.collect.Comparators;
import io.grpc.StatusRuntimeException;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads how full each mounted volume is, once in an interval: from its driver, or failing that from the kernel. */
public final class UsageMeter {
    /** A short job is over before its volume is first read. */
    private static final Duration FIRST_DELAY = Duration.ofSeconds(15);

    /** A reading that could not be renewed for so many intervals is no longer shown. */
    private static final int INTERVALS_KEPT = 3;

    private final NodeId node;
    private final Map<PluginName, PluginConnection> plugins;
    private final Duration interval;
    private final Map<VolumeId, Last> last = new ConcurrentHashMap<>();

    private record Last(@Nullable UsageReading reading, Instant nextAt) {}

    /** {@code plugins} is a live view. */
    public UsageMeter(NodeId node, Map<PluginName, PluginConnection> plugins, Duration interval) {
        this.node = node;
        this.plugins = plugins;
        this.interval = interval;
    }

    public List<UsageReading> readings() {
        Instant oldest =
                Instant.now().minus(interval.multipliedBy(INTERVALS_KEPT)).minus(Probes.HUNG);
        return last.values().stream()
                .flatMap(each -> Stream.ofNullable(each.reading))
                .filter(reading -> reading.at().isAfter(oldest))
                .sorted(Comparator.comparing(UsageReading::volume))
                .toList();
    }

    void keepOnly(Set<VolumeId> mounted) {
        last.keySet().retainAll(mounted);
    }

    void read(HeldVolume held, HeldVolume.Target target, VolumePaths paths, Probes probes) {
        VolumeId volume = held.site().volume();
        Instant now = Instant.now();
        Last before =
                last.computeIfAbsent(volume, first -> new Last(null, now.plus(Comparators.min(interval, FIRST_DELAY))));
        if (!before.nextAt.isAfter(now)) {
            Last latest = probes.poll(
                            volume,
                            "usage",
                            Last.class,
                            () -> new Last(
                                    ask(held, target, paths).orElse(before.reading),
                                    now.plus(interval.multipliedBy(9).dividedBy(10))))
                    .answer();
            last.put(volume, requireNonNullElse(latest, before));
        }
    }

    private Optional<UsageReading> ask(HeldVolume held, HeldVolume.Target target, VolumePaths paths) {
        PluginConnection plugin = plugins.get(held.plugin());
        Fingerprint driver = plugin == null ? null : plugin.health().fingerprint();
        VolumeId volume = held.site().volume();
        try {
            if (plugin != null && driver != null && driver.has(Feature.GET_VOLUME_STATS)) {
                NodeGetVolumeStatsResponse answer = NodeGrpc.newBlockingStub(plugin.channel())
                        .withDeadlineAfter(Probes.HUNG)
                        .nodeGetVolumeStats(NodeRequests.stats(held.site(), target.name(), paths));
                return Optional.ofNullable(CsiNodeActivities.usage(answer, VolumeUsage.Unit.BYTES))
                        // Of a block device a driver knows only the size.
                        .filter(bytes -> bytes.total() > 0 && (bytes.used() > 0 || bytes.available() > 0))
                        .map(bytes -> new UsageReading(
                                volume,
                                node,
                                Instant.now(),
                                bytes,
                                CsiNodeActivities.usage(answer, VolumeUsage.Unit.INODES)));
            }
            File mount = paths.target(target.name()).toFile();
            long total = driver == null || target.mount() == null || target.block() ? 0 : mount.getTotalSpace();
            return total == 0
                    ? Optional.empty()
                    : Optional.of(new UsageReading(
                            volume,
                            node,
                            Instant.now(),
                            new VolumeStats.Usage(total, total - mount.getFreeSpace(), mount.getUsableSpace()),
                            null));
        } catch (StatusRuntimeException unanswered) {
            return Optional.empty();
        }
    }
}
