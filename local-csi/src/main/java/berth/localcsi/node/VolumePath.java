package berth.localcsi.node;

import static berth.localcsi.request.Refusals.notFound;

import berth.localcsi.mount.MountStrategy;
import berth.localcsi.mount.VolumeMounter;
import berth.localcsi.request.RequestFields;
import berth.localcsi.store.RootFolder;
import berth.localcsi.store.Staging;
import berth.localcsi.store.StoreEntry;
import berth.localcsi.store.VolumeRecord;
import java.io.IOException;
import java.nio.file.Path;

/** A request's {@code volume_path}: the volume's staging path on this node, or one of its targets. */
record VolumePath(Path path, Staging staging, MountStrategy strategy) {
    static VolumePath find(
            StoreEntry<VolumeRecord> volume, String given, String node, RootFolder root, VolumeMounter mounter)
            throws IOException {
        Staging staging = volume.record().stagingOn(node).orElse(null);
        if (staging != null && given.startsWith("/")) {
            Path path = root.mountPath(given, "volume_path");
            if (path.equals(staging.folder()) || staging.targets().containsKey(path.toString())) {
                return new VolumePath(path, staging, mounter.of(volume, staging));
            }
        }
        throw notFound(volume.id() + " is neither staged nor published at " + RequestFields.quote(given) + " on " + node
                + ".");
    }

    boolean live() throws IOException {
        return path.equals(staging.folder())
                ? strategy.staged(staging)
                : strategy.showsVolume().test(path);
    }
}
