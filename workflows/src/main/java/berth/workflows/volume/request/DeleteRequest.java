package berth.workflows.volume.request;

import berth.workflows.info.ClusterContext;
import berth.workflows.message.Stamp;

/**
 * A DELETE of a volume.
 *
 * @param force gives up on a call that the driver keeps refusing
 */
public record DeleteRequest(boolean destroy, boolean force, ClusterContext surroundings, Stamp stamp) {}
