package berth.localcsi.mount;

import static berth.localcsi.request.Refusals.precondition;

import berth.localcsi.os.DurableFiles;
import berth.localcsi.os.FileSystemType;
import berth.localcsi.os.KernelMounts;
import berth.localcsi.os.LoopDevices;
import berth.localcsi.request.AllowedMountFlags;
import berth.localcsi.store.Content;
import berth.localcsi.store.RecordIds;
import berth.localcsi.store.Staging;
import berth.localcsi.store.StoreEntry;
import berth.localcsi.store.VolumeRecord;
import berth.localcsi.store.WorkArea;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The file system in an image. All nodes mount the same loop device, so the kernel keeps them coherent. */
final class ImageFileSystem extends MountedTree {
    private final WorkArea work;

    ImageFileSystem(StoreEntry<VolumeRecord> volume, BindMounts mounts, WorkArea work) {
        super(volume, mounts);
        this.work = work;
    }

    @Override
    Predicate<KernelMounts.Mount> ours() throws IOException {
        List<String> devices = LoopDevices.of(volume.data()).stream()
                .map(loop -> loop.device().toString())
                .toList();
        return mount -> devices.contains(mount.source());
    }

    @Override
    public void stage(Staging staging) throws IOException {
        if (BindMounts.occupied(staging.folder(), ours())) {
            return;
        }
        FileSystemType type = fileSystem(staging.access().fsType());
        boolean mountedElsewhere = KernelMounts.read().mounts().stream().anyMatch(ours());
        Path device = LoopDevices.attach(volume.data(), false);
        if (content().needsGrowth() && !type.growsWhileMounted() && !mountedElsewhere) {
            FileSystemType.growUnmountedExt4(device);
            save(content().fitted());
        }
        type.mount(
                device,
                staging.folder(),
                AllowedMountFlags.perFileSystem(staging.access().flags()));
        if (type.growsWhileMounted()) {
            grow(staging);
        }
    }

    @Override
    public void grow(Staging staging) throws IOException {
        if (!content().needsGrowth()) {
            return;
        }
        KernelMounts.Mount mount = KernelMounts.read().at(staging.folder()).orElseThrow();
        FileSystemType type = FileSystemType.named(mount.type());
        if (!type.growsWhileMounted()) {
            throw precondition("Growing a mounted ext4 needs CAP_SYS_RESOURCE, which the driver lacks. "
                    + "Detach the volume; it grows at the next attach.");
        }
        LoopDevices.refreshSizes(volume.data());
        type.growMounted(Path.of(mount.source()), staging.folder());
        save(content().fitted());
    }

    /** Finds the image's file system, and makes one only in an image that was never handed out and shows none. */
    private FileSystemType fileSystem(String wanted) throws IOException {
        Optional<String> found = FileSystemType.probe(volume.data());
        if (found.isEmpty()) {
            if (!content().blank()) {
                throw precondition(volume.id() + " has been used and shows no file system, so it is not formatted: "
                        + "it may hold raw data. Attach it as a block device, or repair " + volume.data() + ".");
            }
            return format(FileSystemType.named(wanted));
        }
        save(content().used());
        return FileSystemType.find(found.get())
                .filter(type -> wanted.isEmpty() || type.label.equals(wanted))
                .orElseThrow(() -> precondition(volume.id() + " holds " + found.get() + ", not "
                        + (wanted.isEmpty() ? "ext4 or xfs" : wanted) + ", and is never formatted again."));
    }

    /** Formats a new file and swaps it in, so that a crash cannot leave half a file system. */
    private FileSystemType format(FileSystemType type) throws IOException {
        if (content().bytes() < type.smallest) {
            throw precondition(type.label + " needs at least " + type.smallest + " bytes. Grow the volume.");
        }
        LoopDevices.release(volume.data());
        String key = RecordIds.keyOfId(volume.id()).orElseThrow();
        try {
            Path draft = work.pathFor(key);
            DurableFiles.extend(draft, content().bytes());
            type.format(draft);
            DurableFiles.sync(draft);
            DurableFiles.move(draft, volume.data());
        } finally {
            work.clearIfPossible(key);
        }
        save(content().fitted());
        return type;
    }

    private Content content() {
        return volume.record().content();
    }

    private void save(Content content) throws IOException {
        volume.save(volume.record().with(content));
    }
}
