package berth.model.spec;

import berth.model.id.ExternalSnapshotId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import org.jspecify.annotations.Nullable;

/**
 * What a new volume starts as a copy of. A user gives one of the four. berth's names are resolved to the driver's
 * IDs before the volume is recorded, and kept beside them.
 */
public record Source(
        @Nullable SnapshotName snapshot,
        @Nullable VolumeId volume,
        @Nullable ExternalSnapshotId externalSnapshot,
        @Nullable ExternalVolumeId externalVolume) {
    /** Only what the user gave. */
    public Source asGiven() {
        return snapshot == null && volume == null ? this : new Source(snapshot, volume, null, null);
    }
}
