package berth.model.rest.volume;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How full a mounted volume was at its node's last reading. */
public record UsageJson(
        String volume,
        int percentUsed,
        long totalBytes,
        long usedBytes,
        long availableBytes,
        @Nullable Integer percentInodesUsed,
        String node,
        Instant readAt) {}
