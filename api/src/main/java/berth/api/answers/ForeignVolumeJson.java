package berth.api.answers;

import berth.model.id.ExternalVolumeId;
import berth.model.report.ForeignVolume;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A volume that the driver has and berth does not know. */
public record ForeignVolumeJson(
        ExternalVolumeId externalId, @Nullable Long capacityBytes, Map<String, String> context) {

    public static ForeignVolumeJson of(ForeignVolume volume) {
        return new ForeignVolumeJson(volume.externalId(), Absent.ifZero(volume.capacityBytes()), volume.context());
    }
}
