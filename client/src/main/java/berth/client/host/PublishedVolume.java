package berth.client.host;

import berth.client.host.NamespaceMounts.Entry;
import berth.client.host.NamespaceMounts.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NotLinkException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What an attachment's path shows, and which mounts of that are berth's and the driver's own. */
final class PublishedVolume {
    private static final int MOST_LINKS = 40;
    /** Those in which a link can be read without asking a server or a daemon, which may hang. */
    private static final Set<String> LOCAL_TYPES = Set.of(
            "ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "ramfs", "rootfs", "overlay");

    private final NamespaceMounts host;
    private final String path;
    private final Location data;
    private final List<Entry> own;

    private PublishedVolume(NamespaceMounts host, String path, Entry mount) {
        this.host = host;
        this.path = path;
        this.data = mount.locate(path);
        // The driver's mounts, such as the stage, are older than the target. A workload's are made from it.
        int target = host.entries().indexOf(mount);
        this.own = host.entries().subList(0, target + 1).stream()
                .filter(entry -> data.contains(entry.shows()))
                .toList();
    }

    /** Throws unless the path is a mount point or a symbolic link, with a message that says what it is instead. */
    static PublishedVolume at(Path given, NamespaceMounts host) throws IOException {
        Path parent = given.getParent();
        Path target = parent == null ? given : resolve(parent, host, MOST_LINKS).resolve(given.getFileName());
        Path real = resolve(target, host, MOST_LINKS);
        Entry mount = mountOf(real, host);
        if (real.equals(target) && !mount.point().equals(real.toString())) {
            throw new IOException("nothing is mounted at " + given);
        }
        return new PublishedVolume(host, real.toString(), mount);
    }

    /** A mount of the volume that berth's unmount would leave behind. */
    Optional<Entry> foreignMount(NamespaceMounts table) {
        return table.entries().stream()
                .filter(entry -> data.contains(entry.shows()))
                .filter(entry -> own.stream().noneMatch(ours -> isSameOrCopy(entry, table, ours)))
                .findFirst();
    }

    /** The folders under which a process with these mounts reaches the volume. The stage is the driver's to use. */
    List<String> folders(NamespaceMounts table) {
        List<String> folders = new ArrayList<>(List.of(path));
        own.stream()
                .filter(ours -> ours.point().equals(path))
                .forEach(target -> table.entries().stream()
                        .filter(entry -> data.contains(entry.shows()) && isSameOrCopy(entry, table, target))
                        .forEach(entry -> folders.add(entry.point())));
        return folders;
    }

    private boolean isSameOrCopy(Entry entry, NamespaceMounts table, Entry ours) {
        return entry.id().equals(ours.id())
                || (entry.propagatesWith(ours)
                        && table.covered(entry).isPresent()
                        && table.covered(entry).equals(host.covered(ours)));
    }

    /** {@code toRealPath} would stat the mount point. */
    private static Path resolve(Path path, NamespaceMounts host, int linksLeft) throws IOException {
        if (linksLeft == 0) {
            throw new IOException(path + " is a loop of symbolic links");
        }
        Path real = Path.of("/");
        for (Path name : path) {
            Path next = real.resolve(name).normalize();
            Optional<Path> link = link(next, host);
            real = link.isPresent() ? resolve(real.resolve(link.get()), host, linksLeft - 1) : next;
        }
        return real;
    }

    private static Optional<Path> link(Path path, NamespaceMounts host) throws IOException {
        Entry mount = mountOf(path, host);
        if (mount.point().equals(path.toString())) {
            return Optional.empty();
        }
        if (!LOCAL_TYPES.contains(mount.type())) {
            throw new IOException(path + " lies on a file system of type " + mount.type() + ", which may hang");
        }
        try {
            return Optional.of(Files.readSymbolicLink(path));
        } catch (NotLinkException e) {
            return Optional.empty();
        }
    }

    private static Entry mountOf(Path path, NamespaceMounts host) throws IOException {
        return host.containing(path.toString()).orElseThrow(() -> new IOException("no mount holds " + path));
    }
}
