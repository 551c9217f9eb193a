package berth.workflows.entity;

import berth.core.entity.Notice;
import berth.core.id.ClusterId;
import berth.core.id.NodeId;
import berth.core.id.OwnerName;
import berth.core.id.PluginName;
import berth.core.id.VolumeId;
import berth.workflows.api.ControllerListener;
import berth.workflows.api.NodeWorkflow;
import berth.workflows.api.OwnerWorkflow;
import berth.workflows.api.PluginWorkflow;
import berth.workflows.api.VolumeWorkflow;
import berth.workflows.api.WorkflowIds;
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
record Letter(Notice notice, String workflowId, @Nullable VolumeId volume, Supplier<Promise<Void>> signal) {
    static Letter of(ClusterId cluster, Notice notice) {
        if (notice instanceof Notice.ClaimNode n) {
            return toNode(cluster, n.node(), n, node -> Async.procedure(node::claim, n.claim()));
        } else if (notice instanceof Notice.LeaveNode n) {
            return toNode(cluster, n.node(), n, node -> Async.procedure(node::leave, n));
        } else if (notice instanceof Notice.HandOverDebt n) {
            return toNode(cluster, n.node(), n, node -> Async.procedure(node::owe, n.debt()));
        } else if (notice instanceof Notice.DebtPaid n) {
            return toVolume(cluster, n.volume(), n, volume -> Async.procedure(volume::retryNow));
        } else if (notice instanceof Notice.TellVolume n) {
            return toVolume(cluster, n.volume(), n, volume -> Async.procedure(volume::nodeChanged, n.news()));
        } else if (notice instanceof Notice.Release n) {
            return toVolume(cluster, n.claim().volume(), n, volume -> Async.procedure(volume::release, n));
        } else if (notice instanceof Notice.TellPlugin n) {
            return toPlugin(cluster, n.plugin(), n, plugin -> Async.procedure(plugin::nodeReported, n));
        } else if (notice instanceof Notice.AwaitController n) {
            String self = Workflow.getInfo().getWorkflowId();
            return toPlugin(cluster, n.plugin(), n, plugin -> Async.procedure(plugin::await, self, n.seenVersion()));
        } else if (notice instanceof Notice.ControllerNews n) {
            return to(
                    ControllerListener.class,
                    n.workflowId(),
                    null,
                    n,
                    listener -> Async.procedure(listener::controllerChanged, n.info()));
        } else if (notice instanceof Notice.LeaveOwner n) {
            return toOwner(cluster, n.owner(), n, owner -> Async.procedure(owner::left, n.uid()));
        } else if (notice instanceof Notice.RemindOwner n) {
            return toOwner(cluster, n.owner(), n, owner -> Async.procedure(owner::remind, n.uid()));
        }
        throw new IllegalArgumentException("no address for " + notice);
    }

    private static Letter toNode(
            ClusterId cluster, NodeId node, Notice notice, Function<NodeWorkflow, Promise<Void>> signal) {
        return to(NodeWorkflow.class, WorkflowIds.node(cluster, node), null, notice, signal);
    }

    private static Letter toVolume(
            ClusterId cluster, VolumeId volume, Notice notice, Function<VolumeWorkflow, Promise<Void>> signal) {
        return to(VolumeWorkflow.class, WorkflowIds.volume(cluster, volume), volume, notice, signal);
    }

    private static Letter toPlugin(
            ClusterId cluster, PluginName plugin, Notice notice, Function<PluginWorkflow, Promise<Void>> signal) {
        return to(PluginWorkflow.class, WorkflowIds.plugin(cluster, plugin), null, notice, signal);
    }

    private static Letter toOwner(
            ClusterId cluster, OwnerName owner, Notice notice, Function<OwnerWorkflow, Promise<Void>> signal) {
        return to(OwnerWorkflow.class, WorkflowIds.owner(cluster, owner), null, notice, signal);
    }

    private static <W> Letter to(
            Class<W> type,
            String workflowId,
            @Nullable VolumeId volume,
            Notice notice,
            Function<W, Promise<Void>> signal) {
        return new Letter(
                notice, workflowId, volume, () -> signal.apply(Workflow.newExternalWorkflowStub(type, workflowId)));
    }
}
