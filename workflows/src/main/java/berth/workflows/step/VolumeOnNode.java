package berth.workflows.step;

import berth.model.id.ExternalVolumeId;
import berth.model.id.VolumeId;
import berth.model.secret.Credentials;
import berth.model.spec.MountOptions;
import berth.workflows.ledger.KnownSteps;
import org.jspecify.annotations.Nullable;

/**
 * One volume on one host. The worker derives the paths itself, and refuses a step that was planned for another data
 * folder or, where one is given, another boot. Calls that send no secrets have them too, to strike them from errors.
 *
 * @param known absent from 0.1.0
 */
public record VolumeOnNode(
        VolumeId volume,
        ExternalVolumeId externalId,
        String dataDir,
        @Nullable String bootId,
        boolean staged,
        MountOptions mount,
        Credentials credentials,
        @Nullable KnownSteps known) {
    /** For calls that may be made in any later boot. */
    public VolumeOnNode inAnyBoot(boolean stillStaged) {
        return new VolumeOnNode(volume, externalId, dataDir, null, stillStaged, mount, credentials, known);
    }
}
