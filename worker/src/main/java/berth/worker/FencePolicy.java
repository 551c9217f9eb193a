package berth.worker;

import berth.model.id.NodeId;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides which silent nodes to fence unasked. Only silence that was watched counts: a gap between two looks, as
 * when Temporal or this process was down, starts every count again.
 */
public final class FencePolicy {
    private static final Duration LONGEST_GAP = Duration.ofSeconds(6);

    /** One node at one look. It is {@code enforceable} if controllers can cut it off from all that it holds. */
    public record Sighting(NodeId node, boolean silent, boolean enforceable) {}

    private final Duration fenceAfter;
    private final Map<NodeId, Duration> silentSince = new HashMap<>();
    private @Nullable Duration lastLook;

    public FencePolicy(Duration fenceAfter) {
        this.fenceAfter = fenceAfter;
    }

    /** Takes a look at all nodes that are not fenced, at a time on a monotonic clock, and returns those to fence. */
    public List<NodeId> look(Duration time, List<Sighting> nodes) {
        List<Sighting> silent = nodes.stream().filter(Sighting::silent).toList();
        // When most nodes vanish at once, the fault is more likely ours than theirs.
        if (lastLook == null || time.minus(lastLook).compareTo(LONGEST_GAP) > 0 || silent.size() * 2 > nodes.size()) {
            silentSince.clear();
        }
        lastLook = time;
        silentSince.keySet().retainAll(silent.stream().map(Sighting::node).toList());
        return silent.stream()
                .filter(node -> time.minus(silentSince.computeIfAbsent(node.node(), unused -> time))
                                        .compareTo(fenceAfter)
                                >= 0
                        && silent.size() * 2 <= nodes.size())
                .filter(Sighting::enforceable)
                .map(Sighting::node)
                .toList();
    }

    /** A look failed. */
    public void blind() {
        lastLook = null;
    }
}
