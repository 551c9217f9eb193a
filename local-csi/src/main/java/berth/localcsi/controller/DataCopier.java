package berth.localcsi.controller;

import static berth.localcsi.request.Refusals.precondition;

import berth.localcsi.mount.VolumeMounter;
import berth.localcsi.os.DurableFiles;
import berth.localcsi.os.LoopDevices;
import berth.localcsi.os.SystemTools;
import berth.localcsi.request.Backing;
import berth.localcsi.store.StoreEntry;
import berth.localcsi.store.VolumeRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Copies data for snapshots, clones and restores. The caller holds the source's lock. */
record DataCopier(VolumeMounter mounter, FileSystemFreezer freezer) {
    void copyVolume(StoreEntry<VolumeRecord> volume, Path to) throws IOException {
        if (volume.record().content().backing() == Backing.DIRECTORY) {
            copyAtRest(volume, to);
            return;
        }
        Optional<Path> mounted = mounter.top(volume);
        if (mounted.isPresent()) {
            freezer.whileFrozen(volume.id(), mounted.get(), () -> copyImage(volume.data(), to));
            DurableFiles.sync(to);
        } else if (mayBeWritten(volume)) {
            reflink(volume, to);
        } else {
            copyAtRest(volume, to);
        }
    }

    void copyAtRest(StoreEntry<?> source, Path to) throws IOException {
        if (source.record().content().backing() == Backing.IMAGE) {
            copyImage(source.data(), to);
            DurableFiles.sync(to);
        } else {
            SystemTools.run("cp", "-a", "-x", source.data(), to);
            SystemTools.run("sync", "-f", to);
        }
    }

    private static void copyImage(Path from, Path to) throws IOException {
        SystemTools.run("cp", "--reflink=auto", "--sparse=auto", from, to);
    }

    private static boolean mayBeWritten(StoreEntry<VolumeRecord> volume) throws IOException {
        boolean writer = volume.record().nodes().values().stream().anyMatch(node -> !node.readOnly());
        return writer && !LoopDevices.of(volume.data()).isEmpty();
    }

    /** A raw device cannot be frozen, so only a copy that the host makes in one step is consistent. */
    private static void reflink(StoreEntry<VolumeRecord> volume, Path to) throws IOException {
        for (LoopDevices.Loop loop : LoopDevices.of(volume.data())) {
            if (!loop.readOnly()) {
                DurableFiles.sync(loop.device());
            }
        }
        if (!SystemTools.attempt("cp", "--reflink=always", volume.data(), to).ok()) {
            throw precondition(volume.id() + " is attached as a writable device, so a copy would not be consistent. "
                    + "Detach it first, or keep --root on a file system with reflinks (XFS, Btrfs).");
        }
        DurableFiles.sync(to);
    }
}
