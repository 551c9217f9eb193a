package berth.activities.node;

import berth.activities.call.CallNotSentException;
import berth.activities.host.MountEntry;
import berth.activities.host.MountTable;
import berth.model.id.AttachmentName;
import berth.model.id.VolumeId;
import berth.model.text.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where one volume lives on this host. All paths are built here, and nothing is ever deleted recursively. */
final class VolumePaths {
    // A driver need not accept a path of over 128 bytes. These limits leave 40 for the data folder.
    private static final int LONGEST_VOLUME = 44;
    private static final int LONGEST_NAME = 30;

    static final String HELD_RECORD = "held.json";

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

    Path heldRecord() {
        return folder.resolve(HELD_RECORD);
    }

    /** The mounts under this volume's folder, by their mount points. */
    NavigableMap<String, MountEntry> mounts() {
        return MountTable.read().under(realFolder);
    }

    boolean contains(String mountPoint) {
        return MountEntry.isAtOrBelow(mountPoint, realFolder.toString());
    }

    /** Some drivers mount below the staging path, and block drivers stage their device in a file there. */
    Optional<MountEntry> stageMount(NavigableMap<String, MountEntry> mounts) {
        String stage = realFolder.resolve("stage").toString();
        return Optional.ofNullable(mounts.ceilingEntry(stage))
                .map(Map.Entry::getValue)
                .filter(mount -> MountEntry.isAtOrBelow(mount.point(), stage));
    }

    Optional<MountEntry> targetMount(NavigableMap<String, MountEntry> mounts, AttachmentName name) {
        return Optional.ofNullable(mounts.get(under(realFolder, "at", name).toString()));
    }

    /** Whether it is a bind of the folder that the staging mount should have covered. */
    boolean showsBareStage(MountEntry mount) {
        return mount.root().endsWith("/" + realFolder.getFileName() + "/stage");
    }

    /** Drivers may delete a staging folder or a target's parent, so it is made again before every call. */
    void makeStage() {
        make(folder);
        make(stage());
    }

    void makeTargetParent() {
        make(folder);
        make(folder.resolve("at"));
    }

    /** An undo is sent again if its success was never recorded, and some drivers then fail on a missing folder. */
    void restoreForUndo(@Nullable AttachmentName target) {
        // A full disk must not stop an undo, so a failure is left to the driver to judge.
        List.of(folder, target == null ? stage() : folder.resolve("at")).forEach(DataFolder::makeOpenFolder);
    }

    private void make(Path directory) {
        if (DataFolder.makeOpenFolder(directory)) {
            return;
        }
        // A mount point could hang a stat, and is no link.
        if (directory.equals(stage()) && stageMount(mounts()).isPresent()) {
            return;
        }
        if (Files.isSymbolicLink(directory) && !directory.equals(stage())) {
            throw CallNotSentException.hostProblem(
                    directory + " is a symbolic link, and mounts would land outside the data folder. Remove it.");
        }
        if (Files.notExists(directory, LinkOption.NOFOLLOW_LINKS)) {
            throw CallNotSentException.hostProblem(
                    "the worker cannot make " + directory + ". Check that its disk has room, and can be written.");
        }
    }

    /** Call it once the driver has confirmed the unpublish. Returns false if the target is still mounted. */
    boolean clearTarget(AttachmentName name) {
        return clear(target(name)) || targetMount(mounts(), name).isEmpty();
    }

    boolean clearStage() {
        return clear(stage()) || stageMount(mounts()).isEmpty();
    }

    /** Removes what is left of an unmounted target: a link, a device or an empty folder. */
    void removeTarget(AttachmentName name) {
        removeIfEmpty(target(name));
        removeIfEmpty(under(folder, "held", name)); // 0.1.0 kept a record there.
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

    /** Only for a path that is no mount point. A driver may publish a target as a device or a symbolic link. */
    static boolean isLinkOrDevice(Path path) {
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
