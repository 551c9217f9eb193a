package berth.workflows.volume.request;

import berth.workflows.info.ClusterContext;
import berth.workflows.message.Stamp;
import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * A DELETE of a volume.
 *
 * @param force gives up on a call that the driver keeps refusing
 * @param uid the only record that it may touch
 */
public record DeleteRequest(
        boolean destroy,
        boolean force,
        @Nullable String uid,
        @JsonProperty("surroundings") ClusterContext context,
        Stamp stamp) {}
