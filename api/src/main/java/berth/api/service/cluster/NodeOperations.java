package berth.api.service.cluster;

import static java.util.Objects.requireNonNull;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.ChangeTarget;
import berth.api.service.change.WorkflowWaiter;
import berth.api.service.lookup.EntityLookup;
import berth.api.service.lookup.StoredVolumes;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.Liveness;
import berth.temporal.LostWorkflows;
import berth.temporal.Page;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.UpdateSender;
import berth.workflows.message.NodeClaim;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeState;
import berth.workflows.node.rules.NodeView;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.protocol.Attributes;
import berth.workflows.step.TaskQueues;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.state.VolumeUsage;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Nodes, and what an operator can order them to do. */
public final class NodeOperations {
    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ChangeSender sender;
    private final WorkflowWaiter waiter;

    public NodeOperations(EntityClient entities, EntityLookup lookup, ChangeSender sender, WorkflowWaiter waiter) {
        this.entities = entities;
        this.lookup = lookup;
        this.sender = sender;
        this.waiter = waiter;
    }

    public NodeView get(ClusterId cluster, NodeId name) {
        return withVolumeReason(cluster, view(namedInPath(cluster, name), entities.liveness(cluster)));
    }

    public Page<NodeView> list(ClusterId cluster, int limit, @Nullable String after) {
        Liveness liveness = entities.liveness(cluster);
        return entities.list(Attributes.living(NodeWorkflow.TYPE, cluster), NodeState.class, limit, after)
                .map(page -> page.stream()
                        .filter(node -> node.state().report().isPresent())
                        .map(node -> view(node, liveness))
                        .sorted(Comparator.comparing(NodeView::name))
                        .toList());
    }

    public CompletableFuture<ChangeResult<NodeView>> drain(ChangeContext change, NodeId name) {
        return sender.submit(change, target(change, name), () -> order(change, name, NodeWorkflow.Order.DRAIN));
    }

    public CompletableFuture<ChangeResult<NodeView>> undrain(ChangeContext change, NodeId name) {
        return sender.submit(change, target(change, name), () -> order(change, name, NodeWorkflow.Order.UNDRAIN));
    }

    public CompletableFuture<ChangeResult<NodeView>> fence(ChangeContext change, NodeId name, boolean force) {
        return sender.submit(
                change,
                target(change, name),
                () -> order(change, name, force ? NodeWorkflow.Order.FORCE_FENCE : NodeWorkflow.Order.FENCE));
    }

    public CompletableFuture<ChangeResult<NodeView>> unfence(ChangeContext change, NodeId name) {
        return sender.submit(change, target(change, name), () -> order(change, name, NodeWorkflow.Order.UNFENCE));
    }

    public CompletableFuture<ChangeResult<NodeView>> delete(ChangeContext change, NodeId name) {
        return sender.submit(change, target(change, name), () -> {
            rebuildIfLost(change.cluster(), name);
            Optional<NodeState> node = entities.living(WorkflowIds.node(change.cluster(), name), NodeState.class)
                    .map(StoredEntity::state)
                    .filter(found -> found.report().isPresent());
            if (node.isEmpty()) {
                return CompletableFuture.completedFuture(new ChangeResult<>(deleted(name), true));
            }
            // A claim outlasts its attachment by a minute, so ask each volume whether it still uses the node.
            node.get().claims().stream()
                    .map(NodeClaim::volume)
                    .filter(volume -> !node.get().fenced()
                            && entities.living(WorkflowIds.volume(change.cluster(), volume), VolumeState.class)
                                    .filter(found -> new VolumeUsage(found.state()).usesNode(name))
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

    private CompletableFuture<ChangeResult<NodeView>> order(
            ChangeContext change, NodeId name, NodeWorkflow.Order order) {
        ClusterId cluster = change.cluster();
        rebuildIfLost(cluster, name);
        StoredEntity<NodeState> node = namedInPath(cluster, name);
        String workflowId = node.workflowId();
        entities.reviveIfTerminated(NodeWorkflow.TYPE, node, null);
        Liveness liveness = livenessFor(cluster, order);
        if (!sender.command(
                workflowId,
                () -> entities.running(NodeWorkflow.class, workflowId).order(order, change.stamp()))) {
            throw UpdateSender.stale(workflowId);
        }
        lookup.forgetNode(cluster, name);
        if (entities.freezes().recent(cluster).isPresent()) {
            TemporalCalls.ifRunning(entities.running(NodeWorkflow.class, workflowId)::confirmOrder);
        }
        return waiter.until(workflowId, NodeState.class, change.waitLeft(), read -> {
                    NodeView view = read.map(found -> view(found, liveness)).orElse(deleted(name));
                    boolean fences = order == NodeWorkflow.Order.FENCE || order == NodeWorkflow.Order.FORCE_FENCE;
                    if (fences
                            && read.filter(found -> !found.state().fenced()
                                            && !found.state().fencing())
                                    .isPresent()) {
                        throw ProblemCode.NODE_ALIVE.refusal(
                                "The fence of node %s was called off before it took effect: its worker came back, or the fence was lifted.",
                                name);
                    }
                    return new ChangeResult<>(view, view.settled());
                })
                .thenCompose(answer -> answer.finished()
                        ? CompletableFuture.completedFuture(answer)
                        : sender.background(() -> new ChangeResult<>(withVolumeReason(cluster, answer.value()), false))
                                .exceptionally(temporalUnavailable -> answer));
    }

    private static ChangeTarget target(ChangeContext change, NodeId name) {
        return ChangeTarget.of(ChangeTarget.Lane.RELEASE, WorkflowIds.node(change.cluster(), name));
    }

    /** A crowd that lists must not hold up a drain or a fence, whose node shows as such whether or not it is alive. */
    private Liveness livenessFor(ClusterId cluster, NodeWorkflow.Order order) {
        try {
            boolean opens = order == NodeWorkflow.Order.UNDRAIN || order == NodeWorkflow.Order.UNFENCE;
            return opens
                    ? entities.liveness(cluster)
                    : TemporalCalls.within(Duration.ofMillis(500), () -> entities.liveness(cluster));
        } catch (Refusal busy) {
            return Liveness.UNKNOWN;
        }
    }

    /** Volumes may still use a node whose workflow is gone. The request is sent again once it is back. */
    private void rebuildIfLost(ClusterId cluster, NodeId name) {
        String workflowId = WorkflowIds.node(cluster, name);
        Optional<StoredEntity<NodeState>> last = entities.read(workflowId, NodeState.class);
        if (last.isEmpty()) {
            lookup.requireCluster(cluster);
        }
        if (last.map(found -> found.running() && found.state().starting())
                .orElseGet(() -> new LostWorkflows(entities, cluster).rebuildNode(name))) {
            throw ProblemCode.STALE_REQUEST.refusal(
                    "The workflow of node %s is just starting. Send the request again.", name);
        }
    }

    private StoredEntity<NodeState> namedInPath(ClusterId cluster, NodeId name) {
        return EntityLookup.inPath(ProblemCode.UNKNOWN_NODE, () -> lookup.node(cluster, name));
    }

    /** A node knows only which volumes it waits for, so the reason comes from the first of them. */
    private NodeView withVolumeReason(ClusterId cluster, NodeView node) {
        if (node.progress().waitingFor() != WaitingFor.VOLUME) {
            return node;
        }
        return entities.living(WorkflowIds.volume(cluster, node.volumes().get(0)), VolumeState.class).stream()
                .flatMap(volume -> StoredVolumes.view(volume).attachments().stream())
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

    public static NodeView view(StoredEntity<NodeState> node, Liveness liveness) {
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
