package berth.activities.node;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The kernel's word on what is mounted. Asking it touches no mount, so a hung server cannot hang the question. */
final class MountTable {
    private static final Path MOUNTINFO = Path.of("/proc/self/mountinfo");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");
    private static final int MOUNT_POINT_FIELD = 4;

    private final Set<String> mountPoints;

    MountTable(String mountinfo) {
        mountPoints = mountinfo
                .lines()
                .map(line -> line.split(" ", MOUNT_POINT_FIELD + 2)[MOUNT_POINT_FIELD])
                .map(MountTable::unescape)
                .collect(Collectors.toSet());
    }

    static MountTable read() {
        try {
            return new MountTable(new String(Files.readAllBytes(MOUNTINFO), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean has(Path realPath) {
        return mountPoints.contains(realPath.toString());
    }

    /** Block drivers stage their device in a file below the staging path. */
    boolean hasAtOrBelow(Path realPath) {
        String below = realPath + "/";
        return has(realPath) || mountPoints.stream().anyMatch(point -> point.startsWith(below));
    }

    private static String unescape(String field) {
        return field.indexOf('\\') < 0
                ? field
                : ESCAPE.matcher(field)
                        .replaceAll(octal ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8))));
    }
}
