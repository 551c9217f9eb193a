package berth.localcsi;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A tree of files that is mounted writable at the staging path, and bound from there with each target's flags. */
abstract class MountedTree implements Medium {
    final Entry<VolumeRecord> volume;
    private final Mounts mounts;

    MountedTree(Entry<VolumeRecord> volume, Mounts mounts) {
        this.volume = volume;
        this.mounts = mounts;
    }

    /** Matches the mounts of this volume. */
    abstract Predicate<MountTable.Mount> ours() throws IOException;

    @Override
    public void unstage(Staging staging) throws IOException {
        Mounts.unmount(staging.folder(), ours());
    }

    @Override
    public boolean staged(Staging staging) throws IOException {
        return presence().test(staging.folder());
    }

    @Override
    public void publish(Staging staging, Path path, Staging.Target target) throws IOException {
        if (Mounts.occupied(path, ours())) {
            return;
        }
        List<String> flags = new ArrayList<>(MountFlags.perMount(target.access().flags()));
        if (target.readOnly()) {
            flags.add("ro");
        }
        Mounts.createFolderPoint(path);
        mounts.bind(volume.id(), staging.folder(), path, flags);
    }

    @Override
    public void unpublish(Path path) throws IOException {
        Mounts.remove(path, ours());
    }

    @Override
    public Predicate<Path> presence() throws IOException {
        Predicate<MountTable.Mount> ours = ours();
        MountTable table = MountTable.read();
        return path -> table.at(path).filter(ours).isPresent();
    }

    @Override
    public Optional<Path> top(Staging staging) {
        return Optional.of(staging.folder());
    }
}
