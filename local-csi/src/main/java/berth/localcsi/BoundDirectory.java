package berth.localcsi;

import java.io.IOException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A directory behind bind mounts. */
final class BoundDirectory extends MountedTree {
    private @Nullable Predicate<MountTable.Mount> ours;

    BoundDirectory(Entry<VolumeRecord> volume, Mounts mounts) {
        super(volume, mounts);
    }

    @Override
    Predicate<MountTable.Mount> ours() throws IOException {
        if (ours == null) {
            ours = MountTable.read().bindsOf(volume.folder());
        }
        return ours;
    }

    @Override
    public void stage(Staging staging) throws IOException {
        if (!Mounts.occupied(staging.folder(), ours())) {
            Mounts.bind(volume.data(), staging.folder());
        }
    }
}
