package berth.workflows.volume.request;

import berth.workflows.info.ClusterContext;
import berth.workflows.message.Stamp;
import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * A DELETE of a volume.
 *
 * @param force gives up on a call that the driver keeps refusing
 */
public record DeleteRequest(
        boolean destroy,
        boolean force,
        @JsonProperty("surroundings") ClusterContext context,
        Stamp stamp) {}
