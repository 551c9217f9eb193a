package berth.workflows.volume.request;

import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.model.spec.NamePattern;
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
 * @param spareOf the volume for whose revert this one is made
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
        Stamp stamp,
        @Nullable VolumeId spareOf) {
    /** The spec of a new volume, with the name that its plugin's pattern gives it. */
    public VolumeSpec namedSpec() {
        NamePattern pattern = context.plugin().volumeName();
        // An empty ownership or autoGrow is not kept.
        VolumeSpec own = spec.amendedBy(spec);
        return pattern == null || spec.name() != null || spec.externalId() != null
                ? own
                : own.named(pattern.nameOf(cluster, id, uid));
    }
}
