package berth.workflows.node.rules;

import berth.model.id.VolumeId;
import berth.model.text.Kebab;
import berth.workflows.entity.Markdown;
import berth.workflows.info.NodeInfo;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Observation;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A node as users see it. */
final class NodeViews {
    private static final int MOST_NAMED = 5;

    private final NodeState node;
    private final NodeClaims claims;
    private final DeferredCleanups cleanups;
    private final Observation seen;

    NodeViews(NodeState node, NodeClaims claims, DeferredCleanups cleanups, Observation seen) {
        this.node = node;
        this.claims = claims;
        this.cleanups = cleanups;
        this.seen = seen;
    }

    NodeView view(boolean reachable) {
        Optional<Progress> progress = seen.overrule(unfinished());
        Optional<String> away = reachable
                ? node.plugins().entrySet().stream()
                        .flatMap(each -> each.getValue().health().pollsRefused().stream()
                                .map(why -> "Plugin " + each.getKey() + " gets no calls: " + why))
                        .findFirst()
                : Optional.of("The worker of node " + node.name() + " has stopped sending heartbeats.");
        Progress otherwise = away.filter(why -> !node.deleted())
                .map(why -> Progress.blocked(new Blocker(WaitingFor.NODE, why)))
                .orElse(Progress.NONE);
        return new NodeView(
                node.name(),
                state(away.isEmpty()),
                node.plugins(),
                claims.volumes(),
                progress.isEmpty(),
                progress.orElse(otherwise),
                warnings());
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
        if (node.deleted()) {
            return NodeView.State.DELETED;
        }
        if (node.fenced()) {
            return NodeView.State.FENCED;
        }
        if (node.draining()) {
            return NodeView.State.DRAINING;
        }
        return reachable ? NodeView.State.READY : NodeView.State.UNREACHABLE;
    }

    private Optional<Progress> unfinished() {
        if (node.deleted() || awaitedChore().isPresent()) {
            return awaitedChore();
        }
        if (!claims.isEmpty() && (node.fenced() || node.draining())) {
            return Optional.of(Progress.blocked(volumesToLeave()));
        }
        return node.awaitsCleanups()
                ? Optional.of(cleanups.progress(node.cluster(), node.name(), seen))
                : Optional.empty();
    }

    private Blocker volumesToLeave() {
        List<VolumeId> volumes = claims.volumes();
        List<VolumeId> terminated =
                volumes.stream().filter(claims::isTerminated).toList();
        return terminated.isEmpty()
                ? new Blocker(
                        WaitingFor.VOLUME,
                        "Volumes that have yet to leave node " + node.name() + ": " + named(volumes) + ".")
                : new Blocker(
                        WaitingFor.OPERATOR,
                        "The workflows of these volumes were terminated: " + named(terminated)
                                + ". For each, run: berth volume recover ID");
    }

    private static String named(List<VolumeId> volumes) {
        String first = volumes.stream().limit(MOST_NAMED).map(VolumeId::value).collect(Collectors.joining(", "));
        return volumes.size() > MOST_NAMED ? first + " and " + (volumes.size() - MOST_NAMED) + " more" : first;
    }

    /** The fence command, or the search for volumes that an order would also apply to. */
    private Optional<Progress> awaitedChore() {
        if (node.fencing()) {
            return Optional.of(node.fenceCommand()
                    .progress("Node " + node.name()
                            + " is fenced once the fence command succeeds, and releases nothing until then."));
        }
        return node.claimSearch().owed() && (node.fenced() || node.draining())
                ? Optional.of(node.claimSearch()
                        .progress("Node " + node.name()
                                + " has a new workflow, which is looking for the volumes that it holds."))
                : Optional.empty();
    }

    private List<String> warnings() {
        Stream<String> ofWorker = node.report().stream()
                .flatMap(known -> known.checksMounts()
                        ? known.warnings().stream()
                        : Stream.of(NodeInfo.olderWorker(node.name())));
        Stream<String> ofFence = node.fencedByCommand() ? Stream.empty() : cleanups.warnings(node.name()).stream();
        return Stream.of(node.identity().warnings(seen.now()), ofFence, ofWorker)
                .flatMap(each -> each)
                .toList();
    }
}
