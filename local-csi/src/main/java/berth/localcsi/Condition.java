package berth.localcsi;

import static berth.localcsi.Refusals.precondition;

import berth.csi.v1.VolumeCondition;
import java.nio.file.Files;

/** A volume's health, in words for people. */
final class Condition {
    private Condition() {}

    static VolumeCondition of(Entry<VolumeRecord> volume) {
        return Files.exists(volume.data())
                ? normal("The data is in place.")
                : abnormal("The data of " + volume.id() + " is missing from " + volume.data() + ". Restore it.");
    }

    static void requireData(Entry<VolumeRecord> volume) {
        VolumeCondition condition = of(volume);
        if (condition.getAbnormal()) {
            throw precondition(condition.getMessage());
        }
    }

    static VolumeCondition normal(String message) {
        return VolumeCondition.newBuilder().setMessage(message).build();
    }

    static VolumeCondition abnormal(String message) {
        return VolumeCondition.newBuilder()
                .setAbnormal(true)
                .setMessage(message)
                .build();
    }
}
