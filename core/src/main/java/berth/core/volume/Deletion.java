package berth.core.volume;

import berth.core.Stamp;
import berth.core.plugin.Surroundings;

/**
 * A DELETE of a volume.
 *
 * @param force gives up on a call that the driver keeps refusing
 */
public record Deletion(boolean destroy, boolean force, Surroundings surroundings, Stamp stamp) {}
