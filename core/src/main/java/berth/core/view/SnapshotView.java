package berth.core.view;

import berth.core.id.ExternalSnapshotId;
import berth.core.id.PluginName;
import berth.core.id.SnapshotName;
import berth.core.id.VolumeId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A snapshot as users see it. {@code sizeBytes} is 0 if unknown. */
public record SnapshotView(
        SnapshotName name,
        VolumeId volume,
        PluginName plugin,
        @Nullable ExternalSnapshotId externalId,
        Phase state,
        long sizeBytes,
        @Nullable Instant createdAt,
        Progress progress) {}
