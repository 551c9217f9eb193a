package berth.model.report;

import berth.model.id.NodeId;
import org.jspecify.annotations.Nullable;

/** How full a volume is on one node. What the driver left out is absent; {@code error} says why all of it is. */
public record VolumeStats(
        NodeId node,
        @Nullable Usage bytes,
        @Nullable Usage inodes,
        @Nullable Condition condition,
        @Nullable String error) {
    public record Usage(long total, long used, long available) {}

    public record Condition(boolean abnormal, String message) {}
}
