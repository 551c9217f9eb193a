package berth.localcsi.request;

import static berth.localcsi.request.Refusals.invalid;

import berth.csi.v1.VolumeCapability;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import java.util.List;
import java.util.Locale;

/** A checked volume capability. Text that was not given is empty. */
public record Access(Mode mode, boolean block, String fsType, List<String> flags, String group) {
    public static Access of(VolumeCapability capability) {
        if (!capability.hasBlock() && !capability.hasMount()) {
            throw invalid("volume_capability is required, with an access type of block or mount.");
        }
        Mode mode = capability.getAccessMode().getMode();
        if (mode == Mode.UNKNOWN || mode == Mode.UNRECOGNIZED) {
            throw invalid("volume_capability needs one of CSI's seven access modes.");
        }
        VolumeCapability.MountVolume mount = capability.getMount();
        return new Access(
                mode,
                capability.hasBlock(),
                mount.getFsType().strip().toLowerCase(Locale.ROOT),
                AllowedMountFlags.parse(mount.getMountFlagsList()),
                mount.getVolumeMountGroup().strip());
    }

    public static List<Access> of(List<VolumeCapability> capabilities) {
        return capabilities.stream().map(Access::of).toList();
    }

    public boolean manyNodes() {
        return mode == Mode.MULTI_NODE_READER_ONLY
                || mode == Mode.MULTI_NODE_SINGLE_WRITER
                || mode == Mode.MULTI_NODE_MULTI_WRITER;
    }

    public boolean manyTargets() {
        return manyNodes() || mode == Mode.SINGLE_NODE_MULTI_WRITER;
    }

    public boolean forbidsWrites() {
        return mode == Mode.SINGLE_NODE_READER_ONLY || mode == Mode.MULTI_NODE_READER_ONLY || flags.contains("ro");
    }

    public String describe() {
        return mode + (block ? " block" : " mount");
    }
}
