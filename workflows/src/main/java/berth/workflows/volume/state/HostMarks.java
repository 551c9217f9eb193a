package berth.workflows.volume.state;

import static java.util.Objects.requireNonNull;

import berth.model.Ordered;
import berth.model.id.NodeId;
import berth.model.text.Times;
import berth.workflows.entity.Tracked;
import berth.workflows.ledger.KnownSteps;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which of its steps each host has acted on, as far as the volume knows, and the fences that it has been through.
 * They reach the memo with the steps themselves.
 */
public final class HostMarks extends Tracked {
    private static final int MOST_NODES = 64;
    private static final int MOST_UNANSWERED = 8;

    private record Marks(@Nullable Instant confirmed, List<Instant> unanswered) {}

    /** The node that was used longest ago comes first. */
    private final Map<NodeId, Marks> nodes = new LinkedHashMap<>();

    private final Map<NodeId, Instant> fences = new TreeMap<>();
    private @Nullable Instant floor;

    /** {@code mountedFor} is the time of the last request that was mounted there. 0.1.0 kept no other mark. */
    KnownSteps on(NodeId node, String volumeUid, @Nullable Instant mountedFor) {
        Marks marks = of(node);
        return new KnownSteps(
                volumeUid,
                mountedFor == null ? marks.confirmed() : Times.latest(marks.confirmed(), mountedFor),
                marks.unanswered(),
                floor);
    }

    public Map<NodeId, Instant> fences() {
        return Ordered.copy(fences);
    }

    public void fenced(NodeId node, Instant at) {
        fences.merge(node, at, Times::latest);
        if (fences.size() > MOST_NODES) {
            fences.values().remove(Collections.min(fences.values()));
        }
    }

    /** Stores what {@link #on} has derived, before the attachments that it was derived from are gone. */
    public void keep(NodeId node, KnownSteps known) {
        put(node, known.confirmed(), known.unanswered());
    }

    public void scheduled(NodeId node, Instant mark) {
        Marks marks = of(node);
        put(
                node,
                marks.confirmed(),
                Stream.concat(marks.unanswered().stream(), Stream.of(mark))
                        .skip(Math.max(0, marks.unanswered().size() + 1 - MOST_UNANSWERED))
                        .toList());
    }

    public void answered(NodeId node, Instant mark) {
        put(node, Times.latest(of(node).confirmed(), mark), List.of());
    }

    /** No step carries this one to the memo, which is where the host looks for it. */
    public void reported(NodeId node, Instant mark) {
        answered(node, mark);
        changed();
    }

    public void notSent(NodeId node, Instant mark) {
        Marks marks = of(node);
        put(
                node,
                marks.confirmed(),
                marks.unanswered().stream().filter(each -> !each.equals(mark)).toList());
    }

    void beganAt(Instant createdAt) {
        floor = createdAt;
    }

    private Marks of(NodeId node) {
        return nodes.getOrDefault(node, new Marks(null, List.of()));
    }

    private void put(NodeId node, @Nullable Instant confirmed, List<Instant> unanswered) {
        nodes.remove(node);
        nodes.put(node, new Marks(confirmed, unanswered));
        if (nodes.size() > MOST_NODES) {
            Marks oldest = requireNonNull(nodes.remove(nodes.keySet().iterator().next()));
            Stream.concat(Stream.ofNullable(oldest.confirmed()), oldest.unanswered().stream())
                    .forEach(mark -> floor = Times.latest(floor, mark));
        }
    }
}
