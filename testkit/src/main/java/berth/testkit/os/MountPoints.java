package berth.testkit.os;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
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

    /** Lazily, so that a test which is reading there at that moment cannot make it fail. */
    public static void unmount(Path point) {
        Programs.run("umount", "-n", "-l", point.toString());
    }

    private static Stream<Path> mountPoints() {
        return Folders.read(Path.of("/proc/self/mountinfo"))
                .lines()
                .map(line -> line.split(" ", -1)[MOUNT_POINT_COLUMN])
                .map(escaped -> OCTAL_ESCAPE
                        .matcher(escaped)
                        .replaceAll(octal ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8)))))
                .map(Path::of);
    }
}
