package berth.model.rest.cluster;

import org.jspecify.annotations.Nullable;

/** How much room a driver has. */
public record CapacityJson(
        long availableBytes,
        @Nullable Long maximumVolumeBytes,
        @Nullable Long minimumVolumeBytes) {}
