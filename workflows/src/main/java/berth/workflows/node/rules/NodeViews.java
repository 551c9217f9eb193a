package berth.workflows.node.rules;

import berth.model.id.VolumeId;
import berth.model.text.Kebab;
import berth.workflows.entity.Markdown;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Observation;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A node as users see it. */
final class NodeViews {
    private static final int MOST_NAMED = 5;

    private final NodeState node;
    private final Observation seen;

    NodeViews(NodeState node, Observation seen) {
        this.node = node;
        this.seen = seen;
    }

    NodeView view(boolean reachable) {
        Optional<Progress> progress = unfinished().map(seen::overrule);
        Progress resting = reachable || node.ended()
                ? Progress.NONE
                : Progress.held(new Blocker(
                        WaitingFor.NODE, "The worker of node " + node.name() + " has stopped sending heartbeats."));
        return new NodeView(
                node.name(),
                state(reachable),
                node.report == null ? Map.of() : node.report.plugins(),
                node.claims.volumes(),
                progress.isEmpty(),
                progress.orElse(resting),
                node.debts.warnings(node.name()));
    }

    String details() {
        NodeView view = view(true);
        return "**%s** is %s. %s\n\nVolumes: %s"
                .formatted(
                        Markdown.text(node.name().value()),
                        Kebab.of(view.state()),
                        Markdown.text(view.progress().reason()),
                        Markdown.text(named(view.volumes())));
    }

    private NodeView.State state(boolean reachable) {
        if (node.ended()) {
            return NodeView.State.DELETED;
        }
        if (node.fenced()) {
            return NodeView.State.FENCED;
        }
        if (node.draining || node.retiring) {
            return NodeView.State.DRAINING;
        }
        return reachable ? NodeView.State.READY : NodeView.State.UNREACHABLE;
    }

    private Optional<Progress> unfinished() {
        if (!node.claims.isEmpty() && (node.fenced() || node.draining || node.retiring)) {
            return Optional.of(Progress.held(volumesToLeave()));
        }
        return node.lifting || (node.retiring && !node.ended())
                ? Optional.of(node.debts.progress(node.cluster(), node.name(), seen))
                : Optional.empty();
    }

    private Blocker volumesToLeave() {
        List<VolumeId> volumes = node.claims.volumes();
        List<VolumeId> unheard = volumes.stream().filter(node.claims::isUnheard).toList();
        return unheard.isEmpty()
                ? new Blocker(
                        WaitingFor.VOLUME,
                        "Volumes that have yet to leave node " + node.name() + ": " + named(volumes) + ".")
                : new Blocker(
                        WaitingFor.OPERATOR,
                        "The workflows of these volumes were terminated: " + named(unheard)
                                + ". For each, run: berth volume recover ID");
    }

    private static String named(List<VolumeId> volumes) {
        String first = volumes.stream().limit(MOST_NAMED).map(VolumeId::value).collect(Collectors.joining(", "));
        return volumes.size() > MOST_NAMED ? first + " and " + (volumes.size() - MOST_NAMED) + " more" : first;
    }
}
