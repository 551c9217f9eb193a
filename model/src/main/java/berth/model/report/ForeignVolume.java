package berth.model.report;

import berth.model.id.ExternalVolumeId;
import java.util.Map;

/** A volume that the driver has and berth does not know. */
public record ForeignVolume(ExternalVolumeId externalId, long capacityBytes, Map<String, String> context) {}
