package berth.api.service;

import static java.util.Objects.requireNonNull;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.problem.ProblemCode;
import berth.temporal.EntityClient;
import berth.temporal.Liveness;
import berth.temporal.Page;
import berth.temporal.StoredEntity;
import berth.workflows.message.NodeClaim;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeState;
import berth.workflows.node.rules.NodeView;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.WorkflowIds;
import berth.workflows.step.TaskQueues;
import berth.workflows.volume.state.VolumeState;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Nodes, and what an operator can order them to do. */
public final class Nodes {
    private final EntityClient entities;
    private final Directory directory;
    private final Changes changes;
    private final Waits waits;

    Nodes(EntityClient entities, Directory directory, Changes changes, Waits waits) {
        this.entities = entities;
        this.directory = directory;
        this.changes = changes;
        this.waits = waits;
    }

    public NodeView get(ClusterId cluster, NodeId name) {
        return explained(cluster, view(addressed(cluster, name), Liveness.of(entities.client(), cluster)));
    }

    public Page<NodeView> list(ClusterId cluster, int limit, @Nullable String after) {
        Liveness liveness = Liveness.of(entities.client(), cluster);
        return entities.list(Attributes.living(NodeWorkflow.TYPE, cluster), NodeState.class, limit, after)
                .map(page -> page.stream()
                        .filter(node -> node.state().report().isPresent())
                        .map(node -> view(node, liveness))
                        .sorted(Comparator.comparing(NodeView::name))
                        .toList());
    }

    public CompletableFuture<Answer<NodeView>> drain(Change change, NodeId name) {
        return changes.submit(() -> order(change, name, NodeWorkflow.Order.DRAIN));
    }

    public CompletableFuture<Answer<NodeView>> undrain(Change change, NodeId name) {
        return changes.submit(() -> order(change, name, NodeWorkflow.Order.UNDRAIN));
    }

    public CompletableFuture<Answer<NodeView>> fence(Change change, NodeId name, boolean force) {
        return changes.submit(
                () -> order(change, name, force ? NodeWorkflow.Order.FORCE_FENCE : NodeWorkflow.Order.FENCE));
    }

    public CompletableFuture<Answer<NodeView>> unfence(Change change, NodeId name) {
        return changes.submit(() -> order(change, name, NodeWorkflow.Order.UNFENCE));
    }

    public CompletableFuture<Answer<NodeView>> delete(Change change, NodeId name) {
        return changes.submit(() -> {
            Optional<NodeState> node = entities.living(WorkflowIds.node(change.cluster(), name), NodeState.class)
                    .map(StoredEntity::state)
                    .filter(found -> found.report().isPresent());
            if (node.isEmpty()) {
                return CompletableFuture.completedFuture(new Answer<>(deleted(name), true));
            }
            // A claim outlasts its attachment, so the volumes are asked.
            node.get().claims().stream()
                    .map(NodeClaim::volume)
                    .filter(volume -> !node.get().fenced()
                            && entities.living(WorkflowIds.volume(change.cluster(), volume), VolumeState.class)
                                    .filter(found -> found.state().usesNode(name))
                                    .isPresent())
                    .findFirst()
                    .ifPresent(volume -> {
                        throw ProblemCode.NODE_IN_USE.refusal(
                                "Node %s still holds volume %s. Drain it first, or if its host is gone, fence it.",
                                name, volume);
                    });
            return order(change, name, NodeWorkflow.Order.DELETE);
        });
    }

    private CompletableFuture<Answer<NodeView>> order(Change change, NodeId name, NodeWorkflow.Order order) {
        ClusterId cluster = change.cluster();
        StoredEntity<NodeState> node = addressed(cluster, name);
        String workflowId = node.workflowId();
        entities.reviveIfTerminated(NodeWorkflow.TYPE, node, null);
        Liveness liveness = Liveness.of(entities.client(), cluster);
        if (!changes.command(
                workflowId,
                () -> entities.running(NodeWorkflow.class, workflowId).order(order, change.stamp()))) {
            throw Changes.stale(workflowId);
        }
        directory.forgetNode(cluster, name);
        return waits.until(workflowId, NodeState.class, change.patience(), read -> {
                    NodeView view = read.map(found -> view(found, liveness)).orElse(deleted(name));
                    return new Answer<>(view, view.settled());
                })
                .thenCompose(answer -> answer.finished()
                        ? CompletableFuture.completedFuture(answer)
                        : changes.background(() -> new Answer<>(explained(cluster, answer.value()), false))
                                .exceptionally(temporalIsAway -> answer));
    }

    private StoredEntity<NodeState> addressed(ClusterId cluster, NodeId name) {
        return Directory.inPath(ProblemCode.UNKNOWN_NODE, () -> directory.node(cluster, name));
    }

    /** A node knows which volumes it waits for, and the first of those knows why. */
    private NodeView explained(ClusterId cluster, NodeView node) {
        if (node.progress().waitingFor() != WaitingFor.VOLUME) {
            return node;
        }
        return entities.living(WorkflowIds.volume(cluster, node.volumes().get(0)), VolumeState.class).stream()
                .flatMap(volume -> Volumes.view(volume).attachments().stream())
                .filter(attachment -> attachment.spec().node().equals(node.name())
                        && attachment.progress().waitingFor() != null)
                .findFirst()
                .map(attachment -> attachment
                        .progress()
                        .prefaced(requireNonNull(node.progress().reason()), null))
                .map(progress -> new NodeView(
                        node.name(), node.state(), node.plugins(), node.volumes(), false, progress, node.warnings()))
                .orElse(node);
    }

    private static NodeView view(StoredEntity<NodeState> node, Liveness liveness) {
        return node.state()
                .view(
                        liveness.alive(TaskQueues.host(
                                node.state().cluster(), node.state().name())),
                        node.seen());
    }

    private static NodeView deleted(NodeId name) {
        return new NodeView(name, NodeView.State.DELETED, Map.of(), List.of(), true, Progress.NONE, List.of());
    }
}
