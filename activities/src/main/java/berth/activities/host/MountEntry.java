package berth.activities.host;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One line of a mount table.
 * @param id 0 for one that stands for a link or a device, and is in no table
 * @param root the folder of its file system that it shows
 * @param peerGroup present if it is shared
 * @param master present if it receives the mounts and unmounts of that peer group
 */
public record MountEntry(
        int id,
        int parent,
        String device,
        String root,
        String point,
        boolean readOnly,
        String type,
        String source,
        @Nullable String peerGroup,
        @Nullable String master) {
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

    static MountEntry parse(String line) {
        List<String> fields = List.of(line.split(" ", -1));
        int separator = fields.subList(6, fields.size()).indexOf("-") + 6;
        List<String> tags = fields.subList(6, separator);
        // A file system that has met an error is read-only under a mount that still says rw.
        List<String> options = List.of((fields.get(5) + "," + fields.get(separator + 3)).split(",", -1));
        return new MountEntry(
                Integer.parseInt(fields.get(0)),
                Integer.parseInt(fields.get(1)),
                fields.get(2),
                unescape(fields.get(3)),
                unescape(fields.get(4)),
                options.contains("ro") || options.contains("emergency_ro"),
                fields.get(separator + 1),
                unescape(fields.get(separator + 2)),
                tag(tags, "shared:"),
                tag(tags, "master:"));
    }

    public boolean showsSameAs(MountEntry other) {
        return device.equals(other.device) && root.equals(other.root) && source.equals(other.source);
    }

    /** Whether the other shows all of this mount's data, or a part of it. */
    public boolean contains(MountEntry other) {
        // NFS gives all mounts of one export the same device and root, and has the folder in the source.
        boolean sameSource = !device.startsWith("0:") || isAtOrBelow(other.source, source);
        return device.equals(other.device) && sameSource && isAtOrBelow(other.root, root);
    }

    /** What a bind mount of a path below this mount would look like. */
    public MountEntry boundFrom(String path) {
        return new MountEntry(0, 0, device, rootOf(path), path, readOnly, type, source, null, null);
    }

    String rootOf(String path) {
        return Path.of(root).resolve(Path.of(point).relativize(Path.of(path))).toString();
    }

    public static boolean isAtOrBelow(String path, String folder) {
        return path.startsWith(folder)
                && (path.length() == folder.length() || folder.endsWith("/") || path.charAt(folder.length()) == '/');
    }

    private static @Nullable String tag(List<String> tags, String prefix) {
        return tags.stream()
                .filter(tag -> tag.startsWith(prefix))
                .map(tag -> tag.substring(prefix.length()))
                .findFirst()
                .orElse(null);
    }

    private static String unescape(String field) {
        return field.indexOf('\\') < 0
                ? field
                : ESCAPE.matcher(field)
                        .replaceAll(octal ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8))));
    }
}
