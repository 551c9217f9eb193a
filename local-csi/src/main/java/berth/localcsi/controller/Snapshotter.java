package berth.localcsi.controller;

import static berth.localcsi.request.Refusals.alreadyExists;

import berth.csi.v1.CreateSnapshotRequest;
import berth.csi.v1.ListSnapshotsRequest;
import berth.csi.v1.ListSnapshotsResponse;
import berth.csi.v1.Snapshot;
import berth.localcsi.request.RequestFields;
import berth.localcsi.request.VolumeParameters;
import berth.localcsi.store.DataCondition;
import berth.localcsi.store.RecordStore;
import berth.localcsi.store.SnapshotRecord;
import berth.localcsi.store.Store;
import java.io.IOException;

/** Takes, lists and deletes snapshots. */
record Snapshotter(Store store, DataCopier copier) {
    Snapshot create(CreateSnapshotRequest request) throws IOException {
        String name = RequestFields.name(request.getName());
        String volumeId = RequestFields.required(request.getSourceVolumeId(), "source_volume_id");
        VolumeParameters.requireNone(request.getParametersMap());
        SnapshotRecord snapshot = store.snapshots()
                .createIfAbsent(
                        name,
                        (id, data) -> store.volumes().locked(volumeId, volume -> {
                            DataCondition.requireData(volume);
                            long now = System.currentTimeMillis();
                            copier.copyVolume(volume, data);
                            return new SnapshotRecord(
                                    id, name, volumeId, now, volume.record().content());
                        }));
        if (!snapshot.volumeId().equals(volumeId)) {
            throw alreadyExists("Snapshot " + RequestFields.quote(name) + " exists, of " + snapshot.volumeId()
                    + ". Use another name.");
        }
        return snapshot.toCsi();
    }

    Snapshot get(String id) throws IOException {
        return store.snapshots()
                .get(RequestFields.required(id, "snapshot_id"))
                .record()
                .toCsi();
    }

    void delete(String id) throws IOException {
        store.snapshots().delete(RequestFields.required(id, "snapshot_id"), snapshot -> {});
    }

    ListSnapshotsResponse list(ListSnapshotsRequest request) throws IOException {
        RecordStore.Page<SnapshotRecord> page = store.snapshots()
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
