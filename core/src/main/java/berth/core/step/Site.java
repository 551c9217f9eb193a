package berth.core.step;

import berth.core.id.ExternalVolumeId;
import berth.core.id.VolumeId;
import berth.core.secret.Credentials;
import org.jspecify.annotations.Nullable;

/**
 * One volume on one host. The worker derives the paths itself, and refuses a step that was planned for another data
 * folder or, where one is given, another boot. Calls that send no secrets have them too, to strike them from errors.
 */
public record Site(
        VolumeId volume,
        ExternalVolumeId externalId,
        String dataDir,
        @Nullable String bootId,
        boolean staged,
        MountOptions mount,
        Credentials credentials) {
    /** For calls that may be made in any later boot. */
    public Site inAnyBoot(boolean stillStaged) {
        return new Site(volume, externalId, dataDir, null, stillStaged, mount, credentials);
    }
}
