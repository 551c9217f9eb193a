package berth.activities.call;

import berth.csi.v1.CapacityRange;
import berth.csi.v1.CreateSnapshotRequest;
import berth.csi.v1.CreateVolumeRequest;
import berth.csi.v1.Snapshot;
import berth.csi.v1.Topology;
import berth.csi.v1.VolumeContentSource;
import berth.model.csi.Capacity;
import berth.model.csi.Segments;
import berth.model.spec.Locality;
import berth.model.text.Names;
import berth.model.text.Sizes;
import berth.workflows.step.SendWindow;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Holds a driver's OK to what was asked. A size of 0 means unknown, and passes. */
public final class AnswerChecks {
    private AnswerChecks() {}

    /** For an answer that the host disproves. The call is sent again, since the next one may do the work. */
    public static StatusRuntimeException contradicted(String fact) {
        return Status.INTERNAL
                .withDescription("the driver answered OK, but " + fact)
                .asRuntimeException();
    }

    /** For an answer with less than was asked. It counts as a refusal, since the same call would get it again. */
    public static StatusRuntimeException fellShort(String fact) {
        return Status.FAILED_PRECONDITION
                .withDescription("the driver answered OK, but " + fact)
                .asRuntimeException();
    }

    /** Throws if it has grown too little, unless answers are not checked: then it returns the warning. */
    public static @Nullable String requireGrown(Capacity asked, long bytes, SendWindow window) {
        String shortfall = bytes > 0 && bytes < asked.min() ? sizes("at least", asked.min(), bytes) : null;
        if (bytes < 0 || (shortfall != null && window.checksAnswers())) {
            throw fellShort(sizes("at least", asked.min(), bytes));
        }
        return shortfall;
    }

    public static Optional<String> unreachable(@Nullable Locality locality, berth.csi.v1.Volume made) {
        List<Segments> reach = segments(made.getAccessibleTopologyList());
        return Optional.ofNullable(locality)
                .filter(asked -> !asked.isWithin(reach))
                .map(asked -> "it was made for node %s at %s, and can be reached only from %s."
                        .formatted(asked.node(), asked.place(), reach));
    }

    /** Throws if there is no new volume to remove. Otherwise returns how it differs from the request, if it does. */
    public static Optional<String> shortfall(CreateVolumeRequest asked, berth.csi.v1.Volume made) {
        VolumeContentSource source = asked.getVolumeContentSource();
        if (!isUsable(made.getVolumeId())) {
            throw fellShort(
                    "it gave no volume ID, or one that is too long. It may have a volume named " + asked.getName());
        }
        if (made.getVolumeId().equals(source.getVolume().getVolumeId())) {
            throw fellShort(
                    "a clone of " + made.getVolumeId() + " was asked for, and it answered with that volume itself");
        }
        long bytes = made.getCapacityBytes();
        CapacityRange range = asked.getCapacityRange();
        if (bytes != 0 && bytes < range.getRequiredBytes()) {
            return Optional.of(sizes("at least", range.getRequiredBytes(), bytes) + ".");
        }
        if (range.getLimitBytes() != 0 && bytes > range.getLimitBytes()) {
            return Optional.of(sizes("at most", range.getLimitBytes(), bytes) + ".");
        }
        if (asked.hasVolumeContentSource() && !source.equals(made.getContentSource())) {
            return Optional.of("a copy of %s was asked for, and it answered with %s."
                    .formatted(
                            name(source),
                            made.hasContentSource()
                                    ? "a copy of " + name(made.getContentSource())
                                    : "no content source, so it may be empty"));
        }
        List<Segments> required = segments(asked.getAccessibilityRequirements().getRequisiteList());
        List<Segments> reach = segments(made.getAccessibleTopologyList());
        boolean placed = required.isEmpty()
                || reach.isEmpty()
                || required.stream().anyMatch(place -> reach.stream().anyMatch(each -> overlap(place, each)));
        return placed
                ? Optional.empty()
                : Optional.of("it was required in %s, and can be reached only from %s.".formatted(required, reach));
    }

    public static void requireSnapshotOf(CreateSnapshotRequest asked, Snapshot made) {
        if (!isUsable(made.getSnapshotId())) {
            throw fellShort(
                    "it gave no snapshot ID, or one that is too long. It may have a snapshot named " + asked.getName());
        }
        if (!made.getSourceVolumeId().isEmpty() && !made.getSourceVolumeId().equals(asked.getSourceVolumeId())) {
            throw fellShort("a snapshot of %s was asked for, and %s is one of %s. That snapshot was kept"
                    .formatted(asked.getSourceVolumeId(), made.getSnapshotId(), made.getSourceVolumeId()));
        }
    }

    public static boolean isUsable(String id) {
        return !id.isBlank() && id.length() <= Names.LONGEST_OPAQUE_ID;
    }

    /** A driver may answer with other keys than it was asked with, such as a region for a zone. Those rule nothing out. */
    private static boolean overlap(Segments one, Segments other) {
        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        values.putAll(other.values());
        return one.values().entrySet().stream()
                .allMatch(each -> each.getValue().equals(values.getOrDefault(each.getKey(), each.getValue())));
    }

    private static List<Segments> segments(List<Topology> places) {
        return places.stream()
                .map(place -> new Segments(place.getSegmentsMap()))
                .toList();
    }

    private static String name(VolumeContentSource source) {
        return source.hasSnapshot()
                ? "snapshot " + source.getSnapshot().getSnapshotId()
                : "volume " + source.getVolume().getVolumeId();
    }

    private static String sizes(String bound, long asked, long given) {
        return "%s %s (%d bytes) was asked for, and it gave %s (%d bytes)"
                .formatted(bound, Sizes.format(asked), asked, Sizes.format(Math.max(0, given)), given);
    }
}
