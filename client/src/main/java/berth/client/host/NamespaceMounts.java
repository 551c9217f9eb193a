package berth.client.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The mounts that one process sees, oldest first. Paths stay text, since {@code Path} refuses some of them. */
record NamespaceMounts(List<Entry> entries) {
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");
    private static final int FIRST_OPTIONAL_FIELD = 6;

    /** A file or folder, by its file system's device number and its path inside that file system. */
    record Location(String device, String path) {
        boolean contains(Location other) {
            return device.equals(other.device) && isWithin(other.path, path);
        }
    }

    /** {@code peerGroups} are the groups that it shares mount events with, or receives them from. */
    record Entry(String id, String parent, Location shows, String point, List<String> peerGroups, String type) {
        /** What this mount shows at {@code path}, which lies at or under its point. */
        Location locate(String path) {
            String inside = (shows.path() + "/" + path.substring(point.length())).replaceAll("/+", "/");
            return new Location(shows.device(), inside.replaceFirst("(?<=.)/$", ""));
        }

        boolean propagatesWith(Entry other) {
            return !Collections.disjoint(peerGroups, other.peerGroups);
        }
    }

    /** {@code process} is a folder such as /proc/1. */
    static NamespaceMounts read(Path process) throws IOException {
        String text = new String(Files.readAllBytes(process.resolve("mountinfo")), UTF_8);
        return new NamespaceMounts(Pattern.compile("\n")
                .splitAsStream(text)
                .filter(line -> !line.isEmpty())
                .map(NamespaceMounts::parse)
                .toList());
    }

    static boolean isWithin(String path, String folder) {
        return folder.equals("/") || path.equals(folder) || path.startsWith(folder + "/");
    }

    /** The topmost mount at the path, or else at the nearest folder above it. */
    Optional<Entry> containing(String path) {
        return entries.stream()
                .filter(entry -> isWithin(path, entry.point()))
                .reduce((one, later) -> later.point().length() >= one.point().length() ? later : one);
    }

    /** The folder that the mount covers. It is the same in each namespace that an unmount would propagate to. */
    Optional<Location> covered(Entry mount) {
        return entries.stream()
                .filter(entry -> entry.id().equals(mount.parent()) && isWithin(mount.point(), entry.point()))
                .findFirst()
                .map(parent -> parent.locate(mount.point()));
    }

    private static Entry parse(String line) {
        List<String> fields = List.of(line.split(" ", -1));
        int separator = fields.indexOf("-");
        List<String> groups = fields.subList(FIRST_OPTIONAL_FIELD, separator).stream()
                .filter(field -> field.contains(":"))
                .map(field -> field.substring(field.indexOf(':') + 1))
                .toList();
        return new Entry(
                fields.get(0),
                fields.get(1),
                new Location(fields.get(2), unescape(fields.get(3))),
                unescape(fields.get(4)),
                groups,
                fields.get(separator + 1));
    }

    private static String unescape(String field) {
        return ESCAPE.matcher(field)
                .replaceAll(octal -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8))));
    }
}
