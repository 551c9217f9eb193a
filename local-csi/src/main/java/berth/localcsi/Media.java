package berth.localcsi;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Picks the {@link Medium} of a staged volume. */
record Media(Mounts mounts, WorkArea work) {
    Medium of(Entry<VolumeRecord> volume, Staging staging) {
        if (volume.record().content().backing() == Backing.IMAGE) {
            return staging.access().block() ? new ImageDevice(volume) : new ImageFileSystem(volume, mounts, work);
        }
        return staging.linked() ? new LinkedDirectory(volume.data()) : new BoundDirectory(volume, mounts);
    }

    /** The top directory of the volume, if it can be reached now. */
    Optional<Path> top(Entry<VolumeRecord> volume) throws IOException {
        if (volume.record().content().backing() == Backing.DIRECTORY) {
            return Optional.of(volume.data());
        }
        for (Staging staging : volume.record().stagings()) {
            Medium medium = of(volume, staging);
            if (medium.staged(staging)) {
                return medium.top(staging);
            }
        }
        return Optional.empty();
    }

    /** Takes away all that is left of the volume on a node, and forgets the staging. */
    void dismantle(Entry<VolumeRecord> volume, String node, Staging staging) throws IOException {
        Medium medium = of(volume, staging);
        for (String target : staging.targets().keySet()) {
            medium.unpublish(Path.of(target));
        }
        mounts.clearDetour(volume.id());
        medium.unstage(staging);
        VolumeRecord unstaged = volume.record().withStaging(node, null);
        if (unstaged.content().backing() == Backing.IMAGE && unstaged.stagings().isEmpty()) {
            LoopDevices.release(volume.data());
        }
        volume.save(unstaged);
    }
}
