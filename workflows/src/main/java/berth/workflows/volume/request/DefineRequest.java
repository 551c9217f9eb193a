package berth.workflows.volume.request;

import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.model.spec.VolumeSpec;
import berth.workflows.info.ClusterContext;
import berth.workflows.message.Stamp;
import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * A PUT of a volume.
 *
 * @param uid becomes the record's, if this makes one
 * @param keepSecrets the body had no {@code secrets}
 * @param keepFlags the body had no {@code mountFlags}
 * @param isProtected absent to keep it as it is
 * @param source the workflow on which this volume is recorded as a dependant
 */
public record DefineRequest(
        ClusterId cluster,
        VolumeId id,
        String uid,
        VolumeSpec spec,
        boolean keepSecrets,
        boolean keepFlags,
        @Nullable Boolean isProtected,
        @Nullable String source,
        @JsonProperty("surroundings") ClusterContext context,
        Stamp stamp) {}
