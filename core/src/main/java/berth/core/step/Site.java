package berth.core.step;

import berth.core.id.ExternalVolumeId;
import berth.core.id.VolumeId;
import org.jspecify.annotations.Nullable;

/**
 * One volume on one host. The worker derives the paths itself, and refuses a step that was planned for another data
 * folder or, where one is given, another boot.
 */
public record Site(
        VolumeId volume,
        ExternalVolumeId externalId,
        String dataDir,
        @Nullable String bootId,
        boolean staged) {}
