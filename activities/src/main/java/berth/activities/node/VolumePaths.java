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
    // CSI obliges drivers to take only 128 bytes. These leave 40 for the data folder.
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

    Path note(AttachmentName name) {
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

    /** A mount point, a device or a symbolic link. */
    boolean targetPresent(FolderMountTable table, AttachmentName name) {
        return targetMounted(table, name) || isLinkOrDevice(target(name));
    }

    /** Drivers may delete these themselves, so they are made before every call. */
    static void make(Path directory) {
        try {
            // A staging path that is a stale mount cannot be examined, and need not be made.
            if (Files.notExists(directory, LinkOption.NOFOLLOW_LINKS)) {
                Files.createDirectories(directory);
            }
        } catch (IOException e) {
            throw CallNotSentException.byHost("the worker cannot make " + directory + ": " + e);
        }
    }

    /** For when the driver says that it has let go. False if the target is mounted all the same. */
    boolean clearTarget(AttachmentName name) {
        return clear(target(name)) || !targetMounted(mounts(), name);
    }

    boolean clearStage() {
        return clear(stage()) || !stageMounted(mounts());
    }

    /** Takes away what is left of an unmounted target: a link, a device or an empty folder. */
    void tidy(AttachmentName name) {
        removeIfEmpty(target(name));
        tidy();
    }

    void tidyStage() {
        removeIfEmpty(stage());
        tidy();
    }

    private void tidy() {
        List.of(folder.resolve("at"), folder.resolve("held"), folder).forEach(VolumePaths::removeIfEmpty);
    }

    /** A mount point cannot be removed, so a path that is gone needs no look at the table. Neither call enters a mount. */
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
