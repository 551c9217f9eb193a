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
    public record Usage(long total, long used, long available) {
        /** As df has it: blocks that only root may use count for neither side. CSI's 0 may also mean "not given". */
        public double percentUsed() {
            double room = available > 0 ? (double) used + available : total;
            return room <= 0 ? 0 : Math.min(100, 100.0 * used / room);
        }
    }

    public record Condition(boolean abnormal, String message) {}
}
