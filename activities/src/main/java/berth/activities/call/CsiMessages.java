package berth.activities.call;

import static java.util.Objects.requireNonNull;

import berth.activities.secret.ResolvedSecrets;
import berth.csi.v1.CapacityRange;
import berth.csi.v1.CreateVolumeRequest;
import berth.csi.v1.Topology;
import berth.csi.v1.TopologyRequirement;
import berth.csi.v1.VolumeCapability;
import berth.model.csi.AccessType;
import berth.model.csi.Capability;
import berth.model.csi.Capacity;
import berth.model.csi.Feature;
import berth.model.csi.Fingerprint;
import berth.model.csi.Segments;
import berth.model.csi.TopologyRequest;
import berth.model.spec.MountOptions;
import berth.model.spec.Source;
import berth.model.spec.VolumeSpec;
import java.util.List;

/** berth's values as CSI messages. Optional messages stay unset when they would be empty. */
public final class CsiMessages {
    private CsiMessages() {}

    /** Uses the newer access modes and the mount group only if the driver advertises them. */
    public static VolumeCapability capability(
            Capability capability, MountOptions mount, ResolvedSecrets resolved, Fingerprint driver) {
        VolumeCapability.AccessMode.Mode mode = VolumeCapability.AccessMode.Mode.valueOf(
                capability.accessMode().knownTo(driver).name());
        VolumeCapability.Builder message = VolumeCapability.newBuilder()
                .setAccessMode(VolumeCapability.AccessMode.newBuilder().setMode(mode));
        if (capability.accessType() == AccessType.BLOCK) {
            return message.setBlock(VolumeCapability.BlockVolume.getDefaultInstance())
                    .build();
        }
        return message.setMount(VolumeCapability.MountVolume.newBuilder()
                        .setFsType(mount.fsType())
                        .addAllMountFlags(resolved.mountFlags())
                        .setVolumeMountGroup(driver.has(Feature.VOLUME_MOUNT_GROUP) ? mount.group() : ""))
                .build();
    }

    public static List<VolumeCapability> capabilities(VolumeSpec spec, ResolvedSecrets resolved, Fingerprint driver) {
        return spec.capabilities().stream()
                .map(each -> capability(each, spec.mount(), resolved, driver))
                .distinct()
                .toList();
    }

    public static CapacityRange range(Capacity capacity) {
        return CapacityRange.newBuilder()
                .setRequiredBytes(capacity.min())
                .setLimitBytes(capacity.max())
                .build();
    }

    public static Topology topology(Segments segments) {
        return Topology.newBuilder().putAllSegments(segments.values()).build();
    }

    public static CreateVolumeRequest create(
            String name, VolumeSpec spec, ResolvedSecrets resolved, Fingerprint driver) {
        CreateVolumeRequest.Builder request = CreateVolumeRequest.newBuilder()
                .setName(name)
                .addAllVolumeCapabilities(capabilities(spec, resolved, driver))
                .putAllParameters(spec.parameters())
                .putAllModifiableParameters(spec.mutableParameters())
                .putAllSecrets(resolved.secrets());
        if (!spec.capacity().equals(Capacity.ANY)) {
            request.setCapacityRange(range(spec.capacity()));
        }
        TopologyRequest places =
                spec.locality() == null ? spec.topology() : spec.locality().narrow(spec.topology());
        if (!places.equals(TopologyRequest.NONE)) {
            request.setAccessibilityRequirements(TopologyRequirement.newBuilder()
                    .addAllRequisite(places.required().stream()
                            .map(CsiMessages::topology)
                            .toList())
                    .addAllPreferred(places.preferred().stream()
                            .map(CsiMessages::topology)
                            .toList()));
        }
        Source source = spec.source();
        if (source != null && source.externalSnapshot() != null) {
            request.getVolumeContentSourceBuilder()
                    .getSnapshotBuilder()
                    .setSnapshotId(source.externalSnapshot().value());
        } else if (source != null) {
            request.getVolumeContentSourceBuilder()
                    .getVolumeBuilder()
                    .setVolumeId(requireNonNull(source.externalVolume()).value());
        }
        return request.build();
    }
}
