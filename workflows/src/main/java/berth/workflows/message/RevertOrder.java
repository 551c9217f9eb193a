package berth.workflows.message;

import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.spec.VolumeSpec;

/**
 * A revert, as the API has worked it out. The snapshot's data goes onto the disk of a new volume, {@code spare}, and
 * the two volumes then exchange their disks.
 *
 * @param uid of that volume's record
 * @param spec of that volume, whose source is the snapshot
 * @param growsFileSystem the snapshot is smaller than the new disk
 */
public record RevertOrder(
        SnapshotName snapshot, VolumeId spare, String uid, VolumeSpec spec, boolean growsFileSystem, Stamp stamp) {}
