package berth.workflows.step;

import berth.model.csi.Capability;
import berth.model.csi.Capacity;
import berth.model.id.AttachmentName;
import berth.model.id.ClusterId;
import berth.model.id.CsiNodeId;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.secret.Credentials;
import berth.model.spec.MountOptions;
import berth.model.spec.TopDirectory;
import berth.model.spec.VolumeSpec;
import berth.workflows.ledger.Holding;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The input of an activity. Each carries all that its CSI calls need, so a worker looks nothing up. */
public interface Call {
    SendWindow window();

    /** Takes or gives up a volume's sole right to an external ID. */
    record Reservation(
            SendWindow window, ClusterId cluster, PluginName plugin, ExternalVolumeId externalId, VolumeId volume)
            implements Call {}

    record Validate(SendWindow window, VolumeId volume, ExternalVolumeId externalId, VolumeSpec spec) implements Call {}

    record Create(SendWindow window, VolumeId volume, String name, VolumeSpec spec) implements Call {}

    record Delete(
            SendWindow window,
            VolumeId volume,
            ExternalVolumeId externalId,
            MountOptions mount,
            Credentials credentials)
            implements Call {}

    record Expand(
            SendWindow window,
            VolumeId volume,
            ExternalVolumeId externalId,
            Capacity capacity,
            Capability capability,
            MountOptions mount,
            Credentials credentials)
            implements Call {}

    record Modify(
            SendWindow window,
            VolumeId volume,
            ExternalVolumeId externalId,
            Map<String, String> mutableParameters,
            Credentials credentials)
            implements Call {}

    record CreateSnapshot(
            SendWindow window,
            VolumeId volume,
            ExternalVolumeId externalId,
            String name,
            Map<String, String> parameters,
            Credentials credentials)
            implements Call {}

    record DeleteSnapshot(SendWindow window, VolumeId volume, ExternalSnapshotId snapshotId, Credentials credentials)
            implements Call {}

    record ControllerPublish(
            SendWindow window,
            VolumeId volume,
            ExternalVolumeId externalId,
            CsiNodeId csiNodeId,
            Capability capability,
            MountOptions mount,
            boolean readOnly,
            Map<String, String> volumeContext,
            Credentials credentials)
            implements Call {}

    record ControllerUnpublish(
            SendWindow window,
            VolumeId volume,
            ExternalVolumeId externalId,
            CsiNodeId csiNodeId,
            MountOptions mount,
            Credentials credentials)
            implements Call {}

    /** {@code holding} is for the host's ledger, and absent from 0.1.0. {@code ownership} is set once it is mounted. */
    record NodePublish(
            SendWindow window,
            VolumeOnNode site,
            AttachmentName target,
            Capability capability,
            boolean readOnly,
            Map<String, String> volumeContext,
            Map<String, String> publishContext,
            @Nullable Holding holding,
            @Nullable TopDirectory ownership)
            implements Call {}

    record NodeExpand(
            SendWindow window,
            VolumeOnNode site,
            AttachmentName target,
            Capacity capacity,
            Capability capability,
            @Nullable Holding holding)
            implements Call {}

    /** With {@code awaitWorkloads}, no call is made while a process on the host uses the volume. */
    record NodeUnpublish(SendWindow window, VolumeOnNode site, AttachmentName target, boolean awaitWorkloads)
            implements Call {}

    record NodeUnstage(SendWindow window, VolumeOnNode site, boolean awaitWorkloads) implements Call {}

    record AboutNode(SendWindow window, ClusterId cluster, NodeId node) implements Call {}

    record AboutCluster(SendWindow window, ClusterId cluster) implements Call {}
}
