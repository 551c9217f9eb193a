package berth.activities.node;

import berth.activities.host.MountEntry;
import berth.model.csi.AccessType;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.workflows.step.VolumeOnNode;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodeInputs;
import berth.workflows.volume.state.VolumeState;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Brings this worker's records into line with what the volumes' workflows have as attached here. That covers the mounts
 * of 0.1.0, and records that a full disk never took.
 */
public final class MountAdoption {
    private final NodeId node;
    private final DataFolder folder;
    private final HeldVolumes held;
    private final MountWatch watch;

    public MountAdoption(NodeId node, DataFolder folder, HeldVolumes held, MountWatch watch) {
        this.node = node;
        this.folder = folder;
        this.held = held;
        this.watch = watch;
    }

    /** Returns false if a step got in the way, and it must be tried again. */
    public boolean adopt(VolumeId volume, Supplier<Optional<VolumeState>> read) {
        return watch.unlessStepped(volume, read, found -> found.ifPresent(this::adopt));
    }

    private void adopt(VolumeState state) {
        VolumePaths paths = folder.of(state.id());
        for (Attachment each : state.attachments()) {
            if (!each.node().equals(node) || !each.wanted() || !each.target().done()) {
                continue;
            }
            VolumeOnNode site = new NodeInputs(state).target(each).site();
            HeldVolume record = held.of(state.id()).orElse(HeldVolume.empty(state.plugin(), site));
            if (held.isOfThisBoot(site)
                    && site.dataDir().equals(folder.path().toString())
                    && record.target(each.name()).isEmpty()) {
                NavigableMap<String, MountEntry> mounts = paths.mounts();
                held.put(record.withStage(
                                record.stage() != null
                                        ? record.stage()
                                        : paths.stageMount(mounts).orElse(null))
                        .with(new HeldVolume.Target(
                                each.name(),
                                each.health().mountedAt(),
                                paths.targetMount(mounts, each.name()).orElse(null),
                                each.spec().readOnly(),
                                each.spec().capability().accessType() == AccessType.BLOCK)));
            }
            each.health().finding().ifPresent(finding -> watch.wasReported(state.id(), each.name(), finding));
        }
    }
}
