package berth.localcsi.node;

import berth.csi.v1.NodeGetVolumeStatsRequest;
import berth.csi.v1.NodeGetVolumeStatsResponse;
import berth.csi.v1.VolumeCondition;
import berth.csi.v1.VolumeUsage;
import berth.localcsi.mount.VolumeMounter;
import berth.localcsi.os.DiskUsage;
import berth.localcsi.request.Backing;
import berth.localcsi.request.RequestFields;
import berth.localcsi.store.Content;
import berth.localcsi.store.DataCondition;
import berth.localcsi.store.Staging;
import berth.localcsi.store.Store;
import berth.localcsi.store.StoreEntry;
import berth.localcsi.store.VolumeRecord;
import java.io.IOException;
import java.nio.file.FileStore;

/** Reports a volume's usage and condition on one node. */
record NodeStatsReader(String node, Store store, VolumeMounter mounter) {
    /** Takes no lock, so that it answers during a long copy. */
    NodeGetVolumeStatsResponse read(NodeGetVolumeStatsRequest request) throws IOException {
        String id = RequestFields.required(request.getVolumeId(), "volume_id");
        String given = RequestFields.required(request.getVolumePath(), "volume_path");
        StoreEntry<VolumeRecord> volume = store.volumes().get(id);
        VolumePath at = VolumePath.find(volume, given, node, store.root(), mounter);
        NodeGetVolumeStatsResponse.Builder response = NodeGetVolumeStatsResponse.newBuilder();
        VolumeCondition stored = DataCondition.of(volume);
        if (stored.getAbnormal()) {
            return response.setVolumeCondition(stored).build();
        }
        if (!at.live()) {
            return response.setVolumeCondition(DataCondition.abnormal(id + " is no longer at " + given + "."))
                    .build();
        }
        Content content = volume.record().content();
        if (at.staging().access().block()) {
            return response.addUsage(VolumeUsage.newBuilder()
                            .setUnit(VolumeUsage.Unit.BYTES)
                            .setTotal(content.bytes()))
                    .setVolumeCondition(stored)
                    .build();
        }
        DiskUsage usage = content.backing() == Backing.IMAGE
                ? DiskUsage.ofFileSystem(at.path())
                : DiskUsage.ofDirectory(volume.data(), content.bytes());
        return response.addUsage(usage.bytes())
                .addUsage(usage.inodes())
                .setVolumeCondition(condition(usage, content.backing(), at.staging()))
                .build();
    }

    private VolumeCondition condition(DiskUsage usage, Backing backing, Staging staging) throws IOException {
        FileStore disk = store.root().disk();
        if (DiskUsage.isFull(disk.getUsableSpace(), disk.getTotalSpace())) {
            return DataCondition.abnormal("The disk under --root is full, so writes fail.");
        }
        if (usage.bytes().getUsed() > usage.bytes().getTotal()) {
            return DataCondition.abnormal(
                    "The volume holds more than its capacity, which a directory does not enforce.");
        }
        long available = usage.bytes().getAvailable();
        if (backing == Backing.IMAGE ? DiskUsage.isFull(available, usage.bytes().getTotal()) : available == 0) {
            return DataCondition.abnormal("The volume is full.");
        }
        // Btrfs counts no inodes, and shows none of none.
        if (usage.inodes().getTotal() > 0 && usage.inodes().getAvailable() == 0) {
            return DataCondition.abnormal("The volume is full: it has no inodes left.");
        }
        return DataCondition.normal(
                staging.linked() ? "The volume is behind a symbolic link." : "The volume is mounted.");
    }
}
