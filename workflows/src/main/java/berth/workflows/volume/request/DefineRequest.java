package berth.workflows.volume.request;

import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.model.spec.VolumeSpec;
import berth.workflows.info.ClusterContext;
import berth.workflows.message.Stamp;
import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * A PUT of a volume.
 *
 * @param uid becomes the record's, if this makes one
 * @param keepSecrets the body had no {@code secrets}
 * @param keepFlags the body had no {@code mountFlags}
 */
public record DefineRequest(
        ClusterId cluster,
        VolumeId id,
        String uid,
        VolumeSpec spec,
        boolean keepSecrets,
        boolean keepFlags,
        @JsonProperty("surroundings") ClusterContext context,
        Stamp stamp) {}
