package berth.localcsi.store;

import static berth.localcsi.request.Refusals.precondition;

import berth.csi.v1.VolumeCondition;
import java.nio.file.Files;

/** Reports whether a volume's data is in place, as a CSI volume condition. */
public final class DataCondition {
    private DataCondition() {}

    public static VolumeCondition of(StoreEntry<VolumeRecord> volume) {
        return Files.exists(volume.data())
                ? normal("The data is in place.")
                : abnormal("The data of " + volume.id() + " is missing from " + volume.data() + ". Restore it.");
    }

    public static void requireData(StoreEntry<VolumeRecord> volume) {
        VolumeCondition condition = of(volume);
        if (condition.getAbnormal()) {
            throw precondition(condition.getMessage());
        }
    }

    public static VolumeCondition normal(String message) {
        return VolumeCondition.newBuilder().setMessage(message).build();
    }

    public static VolumeCondition abnormal(String message) {
        return VolumeCondition.newBuilder()
                .setAbnormal(true)
                .setMessage(message)
                .build();
    }
}
