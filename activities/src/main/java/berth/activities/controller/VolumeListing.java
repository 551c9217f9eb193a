package berth.activities.controller;

import berth.activities.call.AnswerLimits;
import berth.csi.v1.ListVolumesRequest;
import berth.csi.v1.ListVolumesResponse;
import berth.model.id.ExternalVolumeId;
import berth.model.report.ForeignVolume;
import berth.model.text.Sizes;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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
    private static final long MOST_BYTES = 64 << 20;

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

    /** The first of them that fit into a workflow's history together. */
    static List<ForeignVolume> foreign(List<berth.csi.v1.Volume> volumes) {
        List<ForeignVolume> fitting = new ArrayList<>();
        long bytes = 0;
        for (berth.csi.v1.Volume volume : volumes) {
            // A context that no volume could have is of no use for registering it.
            boolean whole = volume.getSerializedSize() <= AnswerLimits.VOLUME_BYTES;
            bytes += whole ? volume.getSerializedSize() : volume.getVolumeId().length();
            if (bytes > AnswerLimits.LISTED_BYTES) {
                break;
            }
            fitting.add(new ForeignVolume(
                    new ExternalVolumeId(volume.getVolumeId()),
                    volume.getCapacityBytes(),
                    whole ? volume.getVolumeContextMap() : Map.of()));
        }
        return fitting;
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
        long bytes = 0;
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
            bytes += page.getSerializedSize();
            token = page.getNextToken();
            if (!token.isEmpty() && (seen.size() == before || seen.size() >= MOST_VOLUMES)) {
                incompleteBecause = "it gave a token for more pages after one with nothing new";
                return;
            }
            if (!token.isEmpty() && bytes > MOST_BYTES) {
                incompleteBecause = "berth reads at most " + Sizes.format(MOST_BYTES) + " of it";
                return;
            }
        } while (!token.isEmpty());
    }
}
