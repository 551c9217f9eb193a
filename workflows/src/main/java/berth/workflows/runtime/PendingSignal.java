package berth.workflows.runtime;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.workflows.message.Message;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.owner.OwnerWorkflow;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.protocol.ControllerListener;
import berth.workflows.protocol.WorkflowIds;
import berth.workflows.volume.VolumeWorkflow;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A notice with its address, and the Signal that delivers it.
 *
 * @param volume the addressee, if it is a volume that holds a claim
 */
record PendingSignal(
        Message notice, String workflowId, @Nullable VolumeId volume, Supplier<Promise<Void>> signal) {
    static PendingSignal of(ClusterId cluster, Message notice) {
        if (notice instanceof Message.ClaimNode n) {
            return toNode(cluster, n.node(), n, node -> Async.procedure(node::claim, n.claim()));
        } else if (notice instanceof Message.LeaveNode n) {
            return toNode(cluster, n.node(), n, node -> Async.procedure(node::leave, n));
        } else if (notice instanceof Message.HandOverDebt n) {
            return toNode(cluster, n.node(), n, node -> Async.procedure(node::owe, n.debt()));
        } else if (notice instanceof Message.DebtPaid n) {
            return toVolume(cluster, n.volume(), n, volume -> Async.procedure(volume::retryNow));
        } else if (notice instanceof Message.TellVolume n) {
            return toVolume(cluster, n.volume(), n, volume -> Async.procedure(volume::nodeChanged, n.news()));
        } else if (notice instanceof Message.Release n) {
            return toVolume(cluster, n.claim().volume(), n, volume -> Async.procedure(volume::release, n));
        } else if (notice instanceof Message.TellPlugin n) {
            return toPlugin(cluster, n.plugin(), n, plugin -> Async.procedure(plugin::nodeReported, n));
        } else if (notice instanceof Message.AwaitController n) {
            String self = Workflow.getInfo().getWorkflowId();
            return toPlugin(cluster, n.plugin(), n, plugin -> Async.procedure(plugin::await, self, n.seenVersion()));
        } else if (notice instanceof Message.ControllerNews n) {
            return to(
                    ControllerListener.class,
                    n.workflowId(),
                    null,
                    n,
                    listener -> Async.procedure(listener::controllerChanged, n.info()));
        } else if (notice instanceof Message.LeaveOwner n) {
            return toOwner(cluster, n.owner(), n, owner -> Async.procedure(owner::left, n.uid()));
        } else if (notice instanceof Message.RemindOwner n) {
            return toOwner(cluster, n.owner(), n, owner -> Async.procedure(owner::remind, n.uid()));
        }
        throw new IllegalArgumentException("no address for " + notice);
    }

    private static PendingSignal toNode(
            ClusterId cluster, NodeId node, Message notice, Function<NodeWorkflow, Promise<Void>> signal) {
        return to(NodeWorkflow.class, WorkflowIds.node(cluster, node), null, notice, signal);
    }

    private static PendingSignal toVolume(
            ClusterId cluster, VolumeId volume, Message notice, Function<VolumeWorkflow, Promise<Void>> signal) {
        return to(VolumeWorkflow.class, WorkflowIds.volume(cluster, volume), volume, notice, signal);
    }

    private static PendingSignal toPlugin(
            ClusterId cluster, PluginName plugin, Message notice, Function<PluginWorkflow, Promise<Void>> signal) {
        return to(PluginWorkflow.class, WorkflowIds.plugin(cluster, plugin), null, notice, signal);
    }

    private static PendingSignal toOwner(
            ClusterId cluster, OwnerName owner, Message notice, Function<OwnerWorkflow, Promise<Void>> signal) {
        return to(OwnerWorkflow.class, WorkflowIds.owner(cluster, owner), null, notice, signal);
    }

    private static <W> PendingSignal to(
            Class<W> type,
            String workflowId,
            @Nullable VolumeId volume,
            Message notice,
            Function<W, Promise<Void>> signal) {
        return new PendingSignal(
                notice, workflowId, volume, () -> signal.apply(Workflow.newExternalWorkflowStub(type, workflowId)));
    }
}
