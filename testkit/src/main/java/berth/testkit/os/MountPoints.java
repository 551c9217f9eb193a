package berth.testkit.os;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads mount points from the kernel's table, and unmounts them. */
public final class MountPoints {
    private static final Pattern OCTAL_ESCAPE = Pattern.compile("\\\\([0-7]{3})");
    private static final int MOUNT_POINT_COLUMN = 4;

    private MountPoints() {}

    public static boolean isMountPoint(Path path) {
        return mountPoints().anyMatch(path::equals);
    }

    /** The mount points at or under a folder, innermost first. */
    public static List<Path> under(Path folder) {
        return mountPoints()
                .filter(point -> point.startsWith(folder))
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    /** The file system type of the topmost mount at a path. It does not touch the mount, which may hang. */
    public static Optional<String> typeAt(Path path) {
        return table().filter(line -> pointOf(line).equals(path))
                .map(line -> line.substring(line.indexOf(" - ") + 3).split(" ", -1)[0])
                .reduce((lower, upper) -> upper);
    }

    /** Lazily, so that a reader cannot make it fail, and with no stat, which a hung mount would block. */
    public static void unmount(Path point) {
        Programs.run("umount", "-n", "-l", "-c", "-i", point.toString());
    }

    private static Stream<Path> mountPoints() {
        return table().map(MountPoints::pointOf);
    }

    private static Stream<String> table() {
        return Folders.read(Path.of("/proc/self/mountinfo")).lines();
    }

    private static Path pointOf(String line) {
        return Path.of(OCTAL_ESCAPE
                .matcher(line.split(" ", -1)[MOUNT_POINT_COLUMN])
                .replaceAll(
                        octal -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8)))));
    }
}
