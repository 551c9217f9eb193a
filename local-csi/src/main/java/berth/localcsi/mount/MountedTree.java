package berth.localcsi.mount;

import berth.localcsi.os.KernelMounts;
import berth.localcsi.request.AllowedMountFlags;
import berth.localcsi.store.Staging;
import berth.localcsi.store.StoreEntry;
import berth.localcsi.store.VolumeRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A tree of files that is mounted writable at the staging path, and bound from there with each target's flags. */
abstract class MountedTree implements MountStrategy {
    final StoreEntry<VolumeRecord> volume;
    private final BindMounts mounts;

    MountedTree(StoreEntry<VolumeRecord> volume, BindMounts mounts) {
        this.volume = volume;
        this.mounts = mounts;
    }

    /** Matches the mounts of this volume. */
    abstract Predicate<KernelMounts.Mount> ours() throws IOException;

    @Override
    public void unstage(Staging staging) throws IOException {
        BindMounts.unmount(staging.folder(), ours());
    }

    @Override
    public boolean staged(Staging staging) throws IOException {
        return showsVolume().test(staging.folder());
    }

    @Override
    public void publish(Staging staging, Path path, Staging.Target target) throws IOException {
        if (BindMounts.occupied(path, ours())) {
            return;
        }
        List<String> flags =
                new ArrayList<>(AllowedMountFlags.perMount(target.access().flags()));
        if (target.readOnly()) {
            flags.add("ro");
        }
        BindMounts.createFolderPoint(path);
        mounts.bind(volume.id(), staging.folder(), path, flags);
    }

    @Override
    public void unpublish(Path path) throws IOException {
        BindMounts.remove(path, ours());
    }

    @Override
    public Predicate<Path> showsVolume() throws IOException {
        Predicate<KernelMounts.Mount> ours = ours();
        KernelMounts table = KernelMounts.read();
        return path -> table.at(path).filter(ours).isPresent();
    }

    @Override
    public Optional<Path> top(Staging staging) {
        return Optional.of(staging.folder());
    }
}
