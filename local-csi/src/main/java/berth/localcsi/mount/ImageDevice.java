package berth.localcsi.mount;

import berth.localcsi.os.KernelMounts;
import berth.localcsi.os.LoopDevices;
import berth.localcsi.store.Staging;
import berth.localcsi.store.StoreEntry;
import berth.localcsi.store.VolumeRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** An image as a block device: each target is a file with the loop device bound onto it. */
record ImageDevice(StoreEntry<VolumeRecord> volume) implements MountStrategy {
    @Override
    public void stage(Staging staging) throws IOException {
        volume.save(volume.record().with(volume.record().content().used()));
        LoopDevices.attach(volume.data(), false);
    }

    @Override
    public void unstage(Staging staging) {}

    @Override
    public boolean staged(Staging staging) throws IOException {
        return !LoopDevices.of(volume.data()).isEmpty();
    }

    @Override
    public void publish(Staging staging, Path path, Staging.Target target) throws IOException {
        // A read-only mount of a device node does not stop writes to the device; a read-only device does.
        Path device = LoopDevices.attach(volume.data(), target.readOnly());
        if (!BindMounts.occupied(path, mount -> shows(mount, device))) {
            BindMounts.createFilePoint(path);
            BindMounts.bind(device, path);
        }
    }

    @Override
    public void unpublish(Path path) throws IOException {
        // Matches any loop device, since someone may have detached the volume's own.
        BindMounts.remove(path, mount -> mount.root().matches(".*/loop[0-9]+(//deleted)?"));
    }

    @Override
    public Predicate<Path> showsVolume() throws IOException {
        List<LoopDevices.Loop> loops = LoopDevices.of(volume.data());
        KernelMounts table = KernelMounts.read();
        return path -> table.at(path)
                .filter(mount -> loops.stream().anyMatch(loop -> shows(mount, loop.device())))
                .isPresent();
    }

    @Override
    public Optional<Path> top(Staging staging) {
        return Optional.empty();
    }

    @Override
    public void grow(Staging staging) throws IOException {
        LoopDevices.refreshSizes(volume.data());
    }

    private static boolean shows(KernelMounts.Mount mount, Path device) {
        return mount.root().endsWith("/" + device.getFileName());
    }
}
