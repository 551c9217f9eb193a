package berth.activities.controller;

import berth.csi.v1.ListVolumesRequest;
import berth.csi.v1.ListVolumesResponse;
import berth.model.id.ExternalVolumeId;
import berth.model.report.ForeignVolume;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A driver's volumes, from ListVolumes. Pages may repeat, skip entries, stop early or never end, so a volume that
 * is missing here may still exist.
 */
final class VolumeListing {
    private static final int MOST_VOLUMES = 1_000_000;
    private static final int MOST_RESTARTS = 3;

    /** By the driver's ID. An entry that is listed twice keeps the nodes of both. */
    private final SortedMap<String, ListVolumesResponse.Entry> entries = new TreeMap<>();

    private @Nullable String incompleteBecause;

    private VolumeListing() {}

    static VolumeListing read(Function<ListVolumesRequest, ListVolumesResponse> list) {
        VolumeListing listing = new VolumeListing();
        for (int pass = 0; ; pass++) {
            try {
                listing.readPages(list);
                return listing;
            } catch (StatusRuntimeException e) {
                // ABORTED means that the token went stale.
                if (e.getStatus().getCode() != Status.Code.ABORTED
                        || (pass == MOST_RESTARTS && listing.entries.isEmpty())) {
                    throw e;
                }
                if (pass == MOST_RESTARTS) {
                    listing.incompleteBecause = "its page tokens keep going stale";
                    return listing;
                }
            }
        }
    }

    static ForeignVolume foreign(berth.csi.v1.Volume volume) {
        return new ForeignVolume(
                new ExternalVolumeId(volume.getVolumeId()), volume.getCapacityBytes(), volume.getVolumeContextMap());
    }

    SortedMap<String, ListVolumesResponse.Entry> entries() {
        return entries;
    }

    /** Why the listing is known to be incomplete. */
    Optional<String> incompleteBecause() {
        return Optional.ofNullable(incompleteBecause);
    }

    private void readPages(Function<ListVolumesRequest, ListVolumesResponse> list) {
        Set<String> seen = new HashSet<>();
        String token = "";
        do {
            ListVolumesResponse page = list.apply(
                    ListVolumesRequest.newBuilder().setStartingToken(token).build());
            int before = seen.size();
            for (ListVolumesResponse.Entry entry : page.getEntriesList()) {
                seen.add(entry.getVolume().getVolumeId());
                entries.merge(
                        entry.getVolume().getVolumeId(),
                        entry,
                        (one, other) ->
                                one.toBuilder().mergeStatus(other.getStatus()).build());
            }
            token = page.getNextToken();
            if (!token.isEmpty() && (seen.size() == before || seen.size() >= MOST_VOLUMES)) {
                incompleteBecause = "it gave a token for more pages after one with nothing new";
                return;
            }
        } while (!token.isEmpty());
    }
}
