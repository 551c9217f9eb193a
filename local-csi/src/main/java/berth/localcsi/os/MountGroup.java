package berth.localcsi.os;

import static berth.localcsi.request.Refusals.invalid;
import static berth.localcsi.request.Refusals.precondition;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import berth.localcsi.request.RequestFields;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributes;
import org.jspecify.annotations.Nullable;

/** Lets a group read and write a volume. */
public final class MountGroup {
    private static final int PERMISSIONS = 0b111_111_111_111;
    private static final int GROUP_READ_WRITE = 0b000_000_110_000;
    private static final int GROUP_ALL_AND_SETGID = 0b010_000_111_000;

    private MountGroup() {}

    public static GroupPrincipal resolve(String group) {
        try {
            return Path.of("/").getFileSystem().getUserPrincipalLookupService().lookupPrincipalByGroupName(group);
        } catch (IOException e) {
            throw invalid("volume_mount_group " + RequestFields.quote(group)
                    + " is neither a number nor a group on this host.");
        }
    }

    /** Whether the group has the whole volume. The top directory is granted last, so it alone is checked. */
    public static boolean has(Path top, GroupPrincipal group) throws IOException {
        return Files.readAttributes(top, PosixFileAttributes.class).group().equals(group);
    }

    /** Only for a volume that nobody is using: a writer could swap a directory for a link under the walk. */
    public static void grantTree(Path top, GroupPrincipal group) throws IOException {
        KernelMounts table = KernelMounts.read();
        Files.walkFileTree(top, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                boolean foreign = !directory.equals(top) && table.at(directory).isPresent();
                return foreign ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                if (attributes.isRegularFile()) {
                    grant(file, group, GROUP_READ_WRITE);
                }
                return FileVisitResult.CONTINUE;
            }

            // The top comes last, so an interrupted walk is repeated.
            @Override
            public FileVisitResult postVisitDirectory(Path directory, @Nullable IOException failure)
                    throws IOException {
                if (failure != null) {
                    throw failure;
                }
                grantDirectory(directory, group);
                return FileVisitResult.CONTINUE;
            }
        });
    }

    public static void grantDirectory(Path directory, GroupPrincipal group) throws IOException {
        grant(directory, group, GROUP_ALL_AND_SETGID);
    }

    private static void grant(Path path, GroupPrincipal group, int bits) throws IOException {
        try {
            Files.setAttribute(path, "posix:group", group, NOFOLLOW_LINKS);
        } catch (FileSystemException e) {
            throw precondition("Cannot give " + path + " to the mount group: " + e.getReason() + ".");
        }
        int mode = (Integer) Files.getAttribute(path, "unix:mode", NOFOLLOW_LINKS);
        Files.setAttribute(path, "unix:mode", (mode | bits) & PERMISSIONS);
    }
}
