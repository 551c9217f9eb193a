package berth.localcsi.mount;

import berth.localcsi.os.LoopDevices;
import berth.localcsi.request.Backing;
import berth.localcsi.store.Staging;
import berth.localcsi.store.StoreEntry;
import berth.localcsi.store.VolumeRecord;
import berth.localcsi.store.WorkArea;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Picks the {@link MountStrategy} of a staged volume, and uses it to find or remove its mounts. */
public record VolumeMounter(BindMounts mounts, WorkArea work) {
    public MountStrategy of(StoreEntry<VolumeRecord> volume, Staging staging) {
        if (volume.record().content().backing() == Backing.IMAGE) {
            return staging.access().block() ? new ImageDevice(volume) : new ImageFileSystem(volume, mounts, work);
        }
        return staging.linked() ? new LinkedDirectory(volume.data()) : new BoundDirectory(volume, mounts);
    }

    /** The top directory of the volume, if it can be reached now. */
    public Optional<Path> top(StoreEntry<VolumeRecord> volume) throws IOException {
        if (volume.record().content().backing() == Backing.DIRECTORY) {
            return Optional.of(volume.data());
        }
        for (Staging staging : volume.record().stagings()) {
            MountStrategy strategy = of(volume, staging);
            if (strategy.staged(staging)) {
                return strategy.top(staging);
            }
        }
        return Optional.empty();
    }

    /** Removes the volume's targets and staging on a node, and then their record. */
    public void tearDown(StoreEntry<VolumeRecord> volume, String node, Staging staging) throws IOException {
        MountStrategy strategy = of(volume, staging);
        for (String target : staging.targets().keySet()) {
            strategy.unpublish(Path.of(target));
        }
        mounts.clearScratchMount(volume.id());
        strategy.unstage(staging);
        VolumeRecord unstaged = volume.record().withStaging(node, null);
        if (unstaged.content().backing() == Backing.IMAGE && unstaged.stagings().isEmpty()) {
            LoopDevices.release(volume.data());
        }
        volume.save(unstaged);
    }
}
