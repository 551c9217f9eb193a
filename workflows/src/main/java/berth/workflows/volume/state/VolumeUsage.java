package berth.workflows.volume.state;

import static java.util.Objects.requireNonNull;

import berth.model.id.CsiNodeId;
import berth.model.id.NodeId;
import berth.workflows.step.NodeTarget;
import berth.workflows.step.SendWindow;
import berth.workflows.volume.request.DetachRequest;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Where a volume is in use, for those who ask from outside its rules. */
public record VolumeUsage(VolumeState state) {
    public boolean usesNode(NodeId node) {
        return state.placementOn(node).filter(state::hasEffects).isPresent()
                || state.attachments().stream().anyMatch(each -> each.node().equals(node) && !each.failed());
    }

    /** The hosts that the controller has published to, or may have. */
    public Set<CsiNodeId> publishedTo() {
        return state.placements().stream()
                .filter(each -> each.controller().needsUndo())
                .map(each -> requireNonNull(each.publishedAs()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** One mounted target on each node that has any. */
    public List<NodeTarget> mounts() {
        return state.placements().stream()
                .flatMap(placement -> state.admittedOn(placement).stream()
                        .filter(Attachment::ready)
                        .limit(1))
                .map(new NodeInputs(state)::target)
                .toList();
    }

    /** The uids of the attachments that a DELETE covers: not those asked for after it. */
    public List<String> coveredBy(DetachRequest request) {
        Instant bound = request.stamp().sentAt().plus(SendWindow.CLOCK_SKEW);
        return state.matching(request).stream()
                .filter(each -> each.sentBefore(bound))
                .map(Attachment::uid)
                .toList();
    }
}
