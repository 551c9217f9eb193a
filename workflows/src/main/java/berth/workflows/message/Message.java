package berth.workflows.message;

import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.NodePlugin;
import org.jspecify.annotations.Nullable;

/** A message from one entity to another. Those to one addressee arrive in order. */
public interface Message {
    record ClaimNode(NodeId node, NodeClaim claim) implements Message {}

    /** {@code forced} if the controller never confirmed that the node has lost the volume. */
    record LeaveNode(NodeId node, VolumeId volume, boolean forced) implements Message {}

    /** A fenced node takes over the calls that were skipped there. */
    record HandOverDebt(NodeId node, DeferredCleanup debt) implements Message {}

    /** The node has unmounted the volume, which a controller that refused to detach it may have been waiting for. */
    record DebtPaid(VolumeId volume) implements Message {}

    record TellVolume(VolumeId volume, NodeUpdate news) implements Message {}

    /** {@code presence} is absent when the node no longer has the plugin. */
    record TellPlugin(
            PluginName plugin, NodeId node, @Nullable NodePlugin presence) implements Message {}

    record AwaitController(PluginName plugin, long seenVersion) implements Message {}

    record ControllerNews(String workflowId, ControllerInfo info) implements Message {}

    /** An owner lets go of an attachment. */
    record Release(OwnerName owner, OwnerClaim claim, String by) implements Message {}

    /** An attachment is gone, or never came to be. */
    record LeaveOwner(OwnerName owner, String uid) implements Message {}

    /** A recovered volume asks whether it missed a release. */
    record RemindOwner(OwnerName owner, String uid) implements Message {}
}
