package berth.api.answers;

import berth.model.report.StorageCapacity;
import org.jspecify.annotations.Nullable;

/** How much room a driver has. */
public record CapacityJson(
        long availableBytes,
        @Nullable Long maximumVolumeBytes,
        @Nullable Long minimumVolumeBytes) {

    public static CapacityJson of(StorageCapacity room) {
        return new CapacityJson(room.availableBytes(), room.maximumVolumeBytes(), room.minimumVolumeBytes());
    }
}
