package berth.activities.node;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The mount points under one folder, from mountinfo. Reading it touches no mount, so a hung mount cannot block it. */
final class FolderMountTable {
    private static final Path MOUNTINFO = Path.of("/proc/self/mountinfo");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");
    private static final int MOUNT_POINT_FIELD = 4;

    private final Set<String> mountPoints = new HashSet<>();

    /** A container host has thousands of mounts, so only the lines that name {@code realFolder} are parsed. */
    FolderMountTable(String mountinfo, Path realFolder) {
        String named = " " + escape(realFolder.toString());
        int at = mountinfo.indexOf(named);
        while (at >= 0) {
            int end = mountinfo.indexOf('\n', at);
            String line = mountinfo.substring(mountinfo.lastIndexOf('\n', at) + 1, end);
            mountPoints.add(unescape(line.split(" ", MOUNT_POINT_FIELD + 2)[MOUNT_POINT_FIELD]));
            at = mountinfo.indexOf(named, end);
        }
    }

    /** Takes milliseconds on a host with many mounts, so callers avoid it where they can. */
    static FolderMountTable read(Path realFolder) {
        try {
            return new FolderMountTable(new String(Files.readAllBytes(MOUNTINFO), StandardCharsets.UTF_8), realFolder);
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

    private static String escape(String path) {
        return path.replace("\\", "\\134")
                .replace(" ", "\\040")
                .replace("\t", "\\011")
                .replace("\n", "\\012");
    }

    private static String unescape(String field) {
        return field.indexOf('\\') < 0
                ? field
                : ESCAPE.matcher(field)
                        .replaceAll(octal ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8))));
    }
}
