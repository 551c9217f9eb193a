package berth.model.report;

import java.time.Instant;
import berth.model.id.NodeId;
import org.jspecify.annotations.Nullable;
import berth.model.id.VolumeId;

/** How full a mounted volume was when its node last looked. {@code inodes} is absent if the driver gives none. */
public record UsageReading(VolumeId volume, NodeId node, Instant at, VolumeStats.Usage bytes, VolumeStats.@Nullable Usage inodes) {}
