package berth.model.report;

import org.jspecify.annotations.Nullable;

/** How much room a driver has. */
public record StorageCapacity(
        long availableBytes,
        @Nullable Long maximumVolumeBytes,
        @Nullable Long minimumVolumeBytes) {}
