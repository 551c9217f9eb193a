package berth.core.view;

import berth.core.id.ExternalVolumeId;
import java.util.Map;

/** A volume that the driver has and berth does not know. */
public record ForeignVolume(ExternalVolumeId externalId, long capacityBytes, Map<String, String> context) {}
