package berth.localcsi.store;

import berth.csi.v1.Snapshot;
import com.google.protobuf.Timestamp;
import java.time.Instant;

/** A snapshot as it is stored. It is a full copy, so it is ready from the start and outlives its volume. */
public record SnapshotRecord(String id, String name, String volumeId, long createdAtMillis, Content content)
        implements StoredRecord {
    public Snapshot toCsi() {
        Instant created = Instant.ofEpochMilli(createdAtMillis);
        return Snapshot.newBuilder()
                .setSnapshotId(id)
                .setSourceVolumeId(volumeId)
                .setSizeBytes(content.bytes())
                .setCreationTime(Timestamp.newBuilder()
                        .setSeconds(created.getEpochSecond())
                        .setNanos(created.getNano()))
                .setReadyToUse(true)
                .build();
    }
}
