package berth.workflows.ledger;

import berth.model.Ordered;
import berth.model.csi.Segments;
import berth.model.id.ExternalVolumeId;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.model.spec.VolumeSpec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that berth needs to take a volume up again without asking its driver. Its secrets are sealed.
 *
 * @param createdAt absent if 0.1.0 made it
 * @param spec as far as the driver has confirmed it
 * @param fences when a fence last took it from each node
 */
public record SavedVolume(
        VolumeId id,
        String uid,
        @Nullable Instant createdAt,
        VolumeSpec spec,
        ExternalVolumeId externalId,
        Map<String, String> context,
        List<Segments> topology,
        long capacityBytes,
        boolean fileSystemLags,
        boolean isProtected,
        Map<NodeId, Instant> fences) {
    public SavedVolume {
        // A backup is input from outside.
        Stream.of(
                        id,
                        uid,
                        externalId,
                        spec.plugin(),
                        spec.mount(),
                        spec.capacity(),
                        spec.topology(),
                        spec.credentials())
                .forEach(Objects::requireNonNull);
        context = Ordered.copy(context);
        topology = List.copyOf(topology);
        fences = Ordered.copy(fences);
    }

    /** Whether a record that was made at {@code other} came after this one. */
    public boolean precedes(@Nullable Instant other) {
        return other != null && (createdAt == null || createdAt.isBefore(other));
    }
}
