package berth.model.report;

import berth.model.id.ExternalSnapshotId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A snapshot as its driver lists it. {@code sizeBytes} is 0 if unknown. */
public record ForeignSnapshot(
        ExternalSnapshotId externalId,
        String sourceVolume,
        long sizeBytes,
        @Nullable Instant createdAt,
        boolean ready,
        boolean inGroup) {}
