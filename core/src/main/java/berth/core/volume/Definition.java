package berth.core.volume;

import berth.core.Stamp;
import berth.core.id.ClusterId;
import berth.core.id.VolumeId;
import berth.core.plugin.Surroundings;

/**
 * A PUT of a volume.
 *
 * @param uid becomes the record's, if this makes one
 * @param keepSecrets the body had no {@code secrets}
 * @param keepFlags the body had no {@code mountFlags}
 */
public record Definition(
        ClusterId cluster,
        VolumeId id,
        String uid,
        VolumeSpec spec,
        boolean keepSecrets,
        boolean keepFlags,
        Surroundings surroundings,
        Stamp stamp) {}
