package berth.worker;

import berth.model.id.NodeId;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides which silent nodes to fence automatically. Only silence that this process observed counts: after a gap
 * between two checks, as when Temporal or this process was down, every node's count starts again.
 */
final class FencePolicy {
    private static final Duration LONGEST_GAP = Duration.ofSeconds(6);

    /** A node is {@code detachable} if controllers can detach all its volumes without its help. */
    record NodeStatus(NodeId node, boolean silent, boolean detachable) {}

    private final Duration fenceAfter;
    private final Map<NodeId, Duration> silentSince = new HashMap<>();
    private @Nullable Duration lastCheck;

    FencePolicy(Duration fenceAfter) {
        this.fenceAfter = fenceAfter;
    }

    /** Takes all the nodes that are not fenced and the time on a monotonic clock, and returns the nodes to fence. */
    List<NodeId> check(Duration time, List<NodeStatus> nodes) {
        List<NodeStatus> silent = nodes.stream().filter(NodeStatus::silent).toList();
        // When most nodes vanish at once, the fault is more likely ours than theirs.
        boolean mostAreSilent = silent.size() * 2 > nodes.size();
        if (mostAreSilent || lastCheck == null || time.minus(lastCheck).compareTo(LONGEST_GAP) > 0) {
            silentSince.clear();
        }
        lastCheck = time;
        silentSince.keySet().retainAll(silent.stream().map(NodeStatus::node).toList());
        silent.forEach(status -> silentSince.putIfAbsent(status.node(), time));
        return silent.stream()
                .filter(status -> status.detachable() && !mostAreSilent)
                .map(NodeStatus::node)
                .filter(node -> time.minus(silentSince.get(node)).compareTo(fenceAfter) >= 0)
                .toList();
    }

    void checkFailed() {
        lastCheck = null;
    }
}
