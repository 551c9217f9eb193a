package berth.core.view;

import org.jspecify.annotations.Nullable;

/** How much room a driver has. */
public record StorageCapacity(
        long availableBytes,
        @Nullable Long maximumVolumeBytes,
        @Nullable Long minimumVolumeBytes) {}
