package berth.api.answers;

import berth.api.json.Doc;
import berth.model.id.NodeId;
import berth.model.report.VolumeStats;
import org.jspecify.annotations.Nullable;

/** How full a volume is on one node. What the driver left out is absent. */
public record StatsJson(
        NodeId node,
        @Nullable Long totalBytes,
        @Nullable Long usedBytes,
        @Nullable Long availableBytes,
        @Nullable Long totalInodes,
        @Nullable Long usedInodes,
        @Nullable Condition condition,
        @Doc("Why this node gave no figures.") @Nullable String error) {

    public record Condition(boolean abnormal, String message) {}

    public static StatsJson of(VolumeStats stats) {
        VolumeStats.Usage bytes = stats.bytes();
        VolumeStats.Usage inodes = stats.inodes();
        VolumeStats.Condition condition = stats.condition();
        return new StatsJson(
                stats.node(),
                bytes == null ? null : bytes.total(),
                bytes == null ? null : bytes.used(),
                bytes == null ? null : bytes.available(),
                inodes == null ? null : inodes.total(),
                inodes == null ? null : inodes.used(),
                condition == null ? null : new Condition(condition.abnormal(), condition.message()),
                stats.error());
    }
}
