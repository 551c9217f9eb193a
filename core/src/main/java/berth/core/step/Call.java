package berth.core.step;

import berth.core.csi.Capability;
import berth.core.csi.Capacity;
import berth.core.id.AttachmentName;
import berth.core.id.ClusterId;
import berth.core.id.CsiNodeId;
import berth.core.id.ExternalSnapshotId;
import berth.core.id.ExternalVolumeId;
import berth.core.id.PluginName;
import berth.core.id.VolumeId;
import berth.core.secret.Credentials;
import berth.core.volume.VolumeSpec;
import java.util.Map;

/** The input of an activity. Each carries all that its CSI calls need, so a worker looks nothing up. */
public sealed interface Call {
    Window window();

    /** Takes or gives up a volume's sole right to an external ID. */
    record Reservation(
            Window window, ClusterId cluster, PluginName plugin, ExternalVolumeId externalId, VolumeId volume)
            implements Call {}

    record Validate(Window window, VolumeId volume, ExternalVolumeId externalId, VolumeSpec spec) implements Call {}

    record Create(Window window, VolumeId volume, String name, VolumeSpec spec) implements Call {}

    record Delete(
            Window window, VolumeId volume, ExternalVolumeId externalId, MountOptions mount, Credentials credentials)
            implements Call {}

    record Expand(
            Window window,
            VolumeId volume,
            ExternalVolumeId externalId,
            Capacity capacity,
            Capability capability,
            MountOptions mount,
            Credentials credentials)
            implements Call {}

    record Modify(
            Window window,
            VolumeId volume,
            ExternalVolumeId externalId,
            Map<String, String> mutableParameters,
            Credentials credentials)
            implements Call {}

    record CreateSnapshot(
            Window window,
            VolumeId volume,
            ExternalVolumeId externalId,
            String name,
            Map<String, String> parameters,
            Credentials credentials)
            implements Call {}

    record DeleteSnapshot(Window window, VolumeId volume, ExternalSnapshotId snapshotId, Credentials credentials)
            implements Call {}

    record ControllerPublish(
            Window window,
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
            Window window,
            VolumeId volume,
            ExternalVolumeId externalId,
            CsiNodeId csiNodeId,
            MountOptions mount,
            Credentials credentials)
            implements Call {}

    record NodePublish(
            Window window,
            Site site,
            AttachmentName target,
            Capability capability,
            boolean readOnly,
            Map<String, String> volumeContext,
            Map<String, String> publishContext)
            implements Call {}

    record NodeExpand(Window window, Site site, AttachmentName target, Capacity capacity, Capability capability)
            implements Call {}

    record NodeUnpublish(Window window, Site site, AttachmentName target) implements Call {}

    record NodeUnstage(Window window, Site site) implements Call {}
}
