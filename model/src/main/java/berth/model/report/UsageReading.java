package berth.model.report;

import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How full a mounted volume was when its node last looked. {@code inodes} is absent if the driver gives none. */
public record UsageReading(
        VolumeId volume, NodeId node, Instant at, VolumeStats.Usage bytes, VolumeStats.@Nullable Usage inodes) {}
