package berth.activities.node;

import berth.activities.call.CallNotSentException;
import berth.model.id.AttachmentName;
import berth.model.id.VolumeId;
import berth.model.text.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

/** Where one volume lives on this host. All paths are built here, and nothing is ever deleted recursively. */
final class VolumePaths {
    // A driver need not accept a path of over 128 bytes. These limits leave 40 for the data folder.
    private static final int LONGEST_VOLUME = 44;
    private static final int LONGEST_NAME = 30;

    private final Path folder;
    /** The same with links resolved, as the mount table has it. */
    private final Path realFolder;

    VolumePaths(Path volumes, Path realVolumes, VolumeId volume) {
        String name = Names.shorten(volume.value(), LONGEST_VOLUME);
        folder = volumes.resolve(name);
        realFolder = realVolumes.resolve(name);
    }

    Path stage() {
        return folder.resolve("stage");
    }

    Path target(AttachmentName name) {
        return under(folder, "at", name);
    }

    Path mountRecord(AttachmentName name) {
        return under(folder, "held", name);
    }

    FolderMountTable mounts() {
        return FolderMountTable.read(realFolder);
    }

    boolean stageMounted(FolderMountTable table) {
        return table.hasAtOrBelow(realFolder.resolve("stage"));
    }

    boolean targetMounted(FolderMountTable table, AttachmentName name) {
        return table.has(under(realFolder, "at", name));
    }

    /** A driver may publish a target as a mount point, a device or a symbolic link. */
    boolean targetPresent(FolderMountTable table, AttachmentName name) {
        return targetMounted(table, name) || isLinkOrDevice(target(name));
    }

    /** Drivers may delete a staging folder or a target's parent, so it is made again before every call. */
    static void make(Path directory) {
        try {
            // A staging path that is a stale mount cannot be examined, and need not be made.
            if (Files.notExists(directory, LinkOption.NOFOLLOW_LINKS)) {
                Files.createDirectories(directory);
            }
        } catch (IOException e) {
            throw CallNotSentException.hostProblem("the worker cannot make " + directory + ": " + e);
        }
    }

    /** Call it once the driver has confirmed the unpublish. Returns false if the target is still mounted. */
    boolean clearTarget(AttachmentName name) {
        return clear(target(name)) || !targetMounted(mounts(), name);
    }

    boolean clearStage() {
        return clear(stage()) || !stageMounted(mounts());
    }

    /** Removes what is left of an unmounted target: a link, a device or an empty folder. */
    void removeTarget(AttachmentName name) {
        removeIfEmpty(target(name));
        removeEmptyParents();
    }

    void removeStage() {
        removeIfEmpty(stage());
        removeEmptyParents();
    }

    private void removeEmptyParents() {
        List.of(folder.resolve("at"), folder.resolve("held"), folder).forEach(VolumePaths::removeIfEmpty);
    }

    /**
     * Removes the path, and returns whether it is gone. A mount point cannot be removed, so true saves reading the
     * mount table. It lists the parent, because a stat of the path would block on a hung mount.
     */
    private static boolean clear(Path path) {
        if (removeIfEmpty(path)) {
            return true;
        }
        String[] siblings = path.toFile().getParentFile().list();
        return siblings != null
                && !List.of(siblings).contains(path.getFileName().toString());
    }

    private static Path under(Path volume, String kind, AttachmentName name) {
        return volume.resolve(kind).resolve(Names.shorten(name.value(), LONGEST_NAME));
    }

    private static boolean isLinkOrDevice(Path path) {
        try {
            BasicFileAttributes attributes =
                    Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            return attributes.isSymbolicLink() || attributes.isOther();
        } catch (IOException absent) {
            return false;
        }
    }

    /** A folder with something in it, or a mount point, stays. */
    private static boolean removeIfEmpty(Path path) {
        return path.toFile().delete();
    }
}
