package berth.core.entity;

import berth.core.id.AttachmentName;
import berth.core.id.NodeId;
import berth.core.id.OwnerName;
import berth.core.id.PluginName;
import berth.core.id.VolumeId;
import berth.core.node.Debt;
import berth.core.node.NodeClaim;
import berth.core.node.NodeNews;
import berth.core.node.NodePlugin;
import berth.core.owner.OwnerClaim;
import berth.core.plugin.ControllerInfo;
import berth.core.view.AttachmentView;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A message from one entity to another. Those to one addressee arrive in order. */
public sealed interface Notice {
    record ClaimNode(NodeId node, NodeClaim claim) implements Notice {}

    /** {@code forced} if the controller never confirmed that the node has lost the volume. */
    record LeaveNode(NodeId node, VolumeId volume, boolean forced) implements Notice {}

    /** A fenced node takes over the calls that were skipped there. */
    record HandOverDebt(NodeId node, Debt debt) implements Notice {}

    /** The node has unmounted the volume, which a controller that refused to detach it may have been waiting for. */
    record DebtPaid(VolumeId volume) implements Notice {}

    record TellVolume(VolumeId volume, NodeNews news) implements Notice {}

    /** {@code presence} is absent when the node no longer has the plugin. */
    record TellPlugin(
            PluginName plugin, NodeId node, @Nullable NodePlugin presence) implements Notice {}

    record AwaitController(PluginName plugin, long seenVersion) implements Notice {}

    record ControllerNews(String workflowId, ControllerInfo info) implements Notice {}

    /** An owner lets go of an attachment. */
    record Release(OwnerName owner, OwnerClaim claim, String by) implements Notice {}

    /** An attachment is gone, or never came to be. */
    record LeaveOwner(OwnerName owner, String uid) implements Notice {}

    /** A recovered volume asks whether it missed a release. */
    record RemindOwner(OwnerName owner, String uid) implements Notice {}

    /** For the worker's log and metrics: an attachment has reached the end of an attach or a detach. */
    record Finished(
            VolumeId volume,
            PluginName plugin,
            AttachmentName name,
            NodeId node,
            AttachmentView.State state,
            Duration took)
            implements Notice {}
}
