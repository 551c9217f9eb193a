package berth.localcsi.mount;

import berth.localcsi.os.KernelMounts;
import berth.localcsi.store.Staging;
import berth.localcsi.store.StoreEntry;
import berth.localcsi.store.VolumeRecord;
import java.io.IOException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A directory behind bind mounts. */
final class BoundDirectory extends MountedTree {
    private @Nullable Predicate<KernelMounts.Mount> ours;

    BoundDirectory(StoreEntry<VolumeRecord> volume, BindMounts mounts) {
        super(volume, mounts);
    }

    @Override
    Predicate<KernelMounts.Mount> ours() throws IOException {
        if (ours == null) {
            ours = KernelMounts.read().bindsOf(volume.folder());
        }
        return ours;
    }

    @Override
    public void stage(Staging staging) throws IOException {
        if (!BindMounts.occupied(staging.folder(), ours())) {
            BindMounts.bind(volume.data(), staging.folder());
        }
    }
}
