package berth.activities.controller;

import berth.activities.plugin.DriverErrors;
import berth.csi.v1.ListSnapshotsRequest;
import berth.csi.v1.ListSnapshotsResponse;
import berth.csi.v1.Snapshot;
import berth.model.id.ExternalSnapshotId;
import berth.model.report.ForeignSnapshot;
import com.google.protobuf.Timestamp;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** A driver's snapshots, from ListSnapshots. */
final class SnapshotListing {
    private static final int MOST_PAGES = 10_000;
    private static final long MOST_BYTES = 64 << 20;

    private SnapshotListing() {}

    /** Passes each to {@code found}. Returns false if its pages do not end, or are more than berth reads. */
    static boolean read(
            ListSnapshotsRequest first,
            Function<ListSnapshotsRequest, ListSnapshotsResponse> list,
            Consumer<Snapshot> found) {
        Set<String> tokens = new HashSet<>();
        String token = "";
        long bytes = 0;
        while (tokens.add(token) && tokens.size() <= MOST_PAGES && bytes <= MOST_BYTES) {
            ListSnapshotsResponse page =
                    list.apply(first.toBuilder().setStartingToken(token).build());
            page.getEntriesList().forEach(entry -> found.accept(entry.getSnapshot()));
            bytes += page.getSerializedSize();
            token = page.getNextToken();
        }
        return token.isEmpty();
    }

    static ForeignSnapshot foreign(Snapshot snapshot) {
        Timestamp cut = snapshot.getCreationTime();
        return new ForeignSnapshot(
                new ExternalSnapshotId(snapshot.getSnapshotId()),
                DriverErrors.shorten(snapshot.getSourceVolumeId()),
                Math.max(0, snapshot.getSizeBytes()),
                snapshot.hasCreationTime() ? Instant.ofEpochSecond(cut.getSeconds(), cut.getNanos()) : null,
                snapshot.getReadyToUse(),
                !snapshot.getGroupSnapshotId().isEmpty());
    }
}
