package berth.workflows.message;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.NodePlugin;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What one entity tells another, by a Signal. Unsent ones are stored under their record's name. */
@JsonSubTypes({
    @JsonSubTypes.Type(value = Message.ClaimNode.class, name = "ClaimNode"),
    @JsonSubTypes.Type(value = Message.LeaveNode.class, name = "LeaveNode"),
    @JsonSubTypes.Type(value = Message.DeferCleanup.class, name = "DeferCleanup"),
    @JsonSubTypes.Type(value = Message.CleanupDone.class, name = "CleanupDone"),
    @JsonSubTypes.Type(value = Message.NodeChanged.class, name = "NodeChanged"),
    @JsonSubTypes.Type(value = Message.Release.class, name = "Release"),
    @JsonSubTypes.Type(value = Message.NodeReported.class, name = "NodeReported"),
    @JsonSubTypes.Type(value = Message.AwaitController.class, name = "AwaitController"),
    @JsonSubTypes.Type(value = Message.ControllerChanged.class, name = "ControllerChanged"),
    @JsonSubTypes.Type(value = Message.CopyDone.class, name = "CopyDone"),
    @JsonSubTypes.Type(value = Message.NodeIdShared.class, name = "NodeIdShared"),
    @JsonSubTypes.Type(value = Message.LeaveOwner.class, name = "LeaveOwner"),
    @JsonSubTypes.Type(value = Message.RemindOwner.class, name = "RemindOwner"),
    @JsonSubTypes.Type(value = Message.RevertDone.class, name = "RevertDone")
})
public sealed interface Message {
    /** The addressee. */
    String workflowId(ClusterId cluster);

    /** Whether it does no harm to deliver this again, long after the first time. */
    default boolean repeatable() {
        return true;
    }

    /** Whether several of its kind can share a Signal. */
    default boolean batches() {
        return this instanceof Release || this instanceof LeaveOwner || this instanceof RemindOwner;
    }

    record ClaimNode(NodeId node, NodeClaim claim) implements ToNode {}

    /** {@code forced} if the controller never confirmed that the node has lost the volume. */
    record LeaveNode(NodeId node, VolumeId volume, boolean forced) implements ToNode {}

    /** A fenced node takes over the undo calls that were skipped there. */
    record DeferCleanup(NodeId node, DeferredCleanup cleanup) implements ToNode {
        /** Once the fence is lifted, a repeat could unmount a new attachment. */
        @Override
        public boolean repeatable() {
            return false;
        }
    }

    /** The node has unmounted the volume. A controller that refused to detach it may now agree. */
    record CleanupDone(VolumeId volume) implements ToVolume {}

    /** The {@link NodeUpdate} is made when this is sent, so that a node does not store a copy for each volume. */
    record NodeChanged(VolumeId volume, PluginName plugin) implements ToVolume {}

    /** An owner releases an attachment. {@code askedAt} is the time of its last DELETE. */
    record Release(
            OwnerName owner,
            OwnerClaim claim,
            String by,
            @Nullable Instant askedAt) implements ToVolume {
        @Override
        public VolumeId volume() {
            return claim.volume();
        }
    }

    /** {@code presence} is absent when the node no longer has the plugin. */
    record NodeReported(
            PluginName plugin, NodeId node, @Nullable NodePlugin presence) implements ToPlugin {}

    record AwaitController(PluginName plugin, long seenVersion) implements ToPlugin {}

    /** The {@link ControllerInfo} is read when this is sent, so that a plugin does not store a copy for each waiter. */
    record ControllerChanged(String waiter) implements Message {
        @Override
        public String workflowId(ClusterId cluster) {
            return waiter;
        }
    }

    /** A copy no longer needs its source. */
    record CopyDone(String source, String uid) implements Message {
        @Override
        public String workflowId(ClusterId cluster) {
            return source;
        }
    }

    /** {@code other} has the node's CSI node ID; absent once none has. {@code later} if the other had it first. */
    record NodeIdShared(
            NodeId node, PluginName plugin, @Nullable NodeId other, boolean later) implements ToNode {}

    /** An attachment is gone, or never came to be. */
    record LeaveOwner(OwnerName owner, String uid) implements ToOwner {}

    /** A recovered volume asks whether it missed a release. */
    record RemindOwner(OwnerName owner, String uid) implements ToOwner {}

    /** The spare of a revert is an ordinary volume from now on. */
    record RevertDone(VolumeId volume) implements ToVolume {}

    /** How a stored message of a newer berth reads. */
    record Unknown() implements Message {
        @Override
        public String workflowId(ClusterId cluster) {
            throw new IllegalStateException("an unknown message is never sent");
        }
    }

    sealed interface ToNode extends Message {
        NodeId node();

        @Override
        default String workflowId(ClusterId cluster) {
            return WorkflowIds.node(cluster, node());
        }
    }

    sealed interface ToVolume extends Message {
        VolumeId volume();

        @Override
        default String workflowId(ClusterId cluster) {
            return WorkflowIds.volume(cluster, volume());
        }
    }

    sealed interface ToPlugin extends Message {
        PluginName plugin();

        @Override
        default String workflowId(ClusterId cluster) {
            return WorkflowIds.plugin(cluster, plugin());
        }
    }

    sealed interface ToOwner extends Message {
        OwnerName owner();

        @Override
        default String workflowId(ClusterId cluster) {
            return WorkflowIds.owner(cluster, owner());
        }
    }
}
