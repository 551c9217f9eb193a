package berth.model.rest.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A snapshot that the driver has and berth does not know. */
public record ForeignSnapshotJson(
        String externalId,

        @JsonPropertyDescription("The driver's ID of the volume that it was taken of.")
        String sourceVolume,

        @Nullable Long sizeBytes,
        @Nullable Instant createdAt,
        boolean ready) {}
