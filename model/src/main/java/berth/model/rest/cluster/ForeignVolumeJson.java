package berth.model.rest.cluster;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A volume that the driver has and berth does not know. */
public record ForeignVolumeJson(String externalId, @Nullable Long capacityBytes, Map<String, String> context) {}
