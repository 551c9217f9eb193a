package berth.localcsi;

import static berth.localcsi.Refusals.alreadyExists;

import berth.csi.v1.CreateSnapshotRequest;
import berth.csi.v1.ListSnapshotsRequest;
import berth.csi.v1.ListSnapshotsResponse;
import berth.csi.v1.Snapshot;
import java.io.IOException;

/** Takes, lists and deletes snapshots. */
record Snapshots(Store store, Copier copier) {
    Snapshot create(CreateSnapshotRequest request) throws IOException {
        String name = Fields.name(request.getName());
        String volumeId = Fields.required(request.getSourceVolumeId(), "source_volume_id");
        Parameters.requireNone(request.getParametersMap());
        SnapshotRecord snapshot = store.snapshots()
                .createIfAbsent(
                        name,
                        (id, data) -> store.volumes().locked(volumeId, volume -> {
                            Condition.requireData(volume);
                            long now = System.currentTimeMillis();
                            copier.copyVolume(volume, data);
                            return new SnapshotRecord(
                                    id, name, volumeId, now, volume.record().content());
                        }));
        if (!snapshot.volumeId().equals(volumeId)) {
            throw alreadyExists(
                    "Snapshot " + Fields.quote(name) + " exists, of " + snapshot.volumeId() + ". Use another name.");
        }
        return snapshot.toCsi();
    }

    Snapshot get(String id) throws IOException {
        return store.snapshots()
                .get(Fields.required(id, "snapshot_id"))
                .record()
                .toCsi();
    }

    void delete(String id) throws IOException {
        store.snapshots().delete(Fields.required(id, "snapshot_id"), snapshot -> {});
    }

    ListSnapshotsResponse list(ListSnapshotsRequest request) throws IOException {
        Shelf.Page<SnapshotRecord> page = store.snapshots()
                .page(
                        request.getStartingToken(),
                        request.getMaxEntries(),
                        snapshot -> passes(request.getSnapshotId(), snapshot.id())
                                && passes(request.getSourceVolumeId(), snapshot.volumeId()));
        ListSnapshotsResponse.Builder response =
                ListSnapshotsResponse.newBuilder().setNextToken(page.nextToken());
        page.entries()
                .forEach(entry ->
                        response.addEntriesBuilder().setSnapshot(entry.record().toCsi()));
        return response.build();
    }

    private static boolean passes(String filter, String value) {
        return filter.isEmpty() || filter.equals(value);
    }
}
