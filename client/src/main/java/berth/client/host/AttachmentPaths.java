package berth.client.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Tells an attachment that this process can reach from one on another host, or in another mount namespace. */
public final class AttachmentPaths {
    private AttachmentPaths() {}

    /** A bare folder does not count: what is written there would land on the host's own disk. */
    public static boolean isPublishedHere(Path path) throws IOException {
        Path parent = path.getParent();
        if (parent == null || !Files.isDirectory(parent)) {
            return false;
        }
        Path target = parent.toRealPath().resolve(path.getFileName());
        boolean mounted = NamespaceMounts.read(Path.of("/proc/self")).entries().stream()
                .anyMatch(mount -> mount.point().equals(target.toString()));
        return mounted || (Files.exists(target) && isLinkOrDevice(target));
    }

    private static boolean isLinkOrDevice(Path path) throws IOException {
        BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        return file.isSymbolicLink() || file.isOther();
    }
}
