package berth.localcsi.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The kernel's list of mounts at one moment. Paths stay text, since {@code Path} refuses some of them. */
public record KernelMounts(List<Mount> mounts) {
    private static final Path MOUNTINFO = Path.of("/proc/self/mountinfo");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

    /**
     * One line of the table.
     *
     * @param device the file system's major and minor number
     * @param root the path inside that file system which shows at the mount point
     */
    public record Mount(String device, String root, String point, List<String> options, String type, String source) {}

    public static KernelMounts read() throws IOException {
        return parse(Files.exists(MOUNTINFO) ? new String(Files.readAllBytes(MOUNTINFO), UTF_8) : "");
    }

    static KernelMounts parse(String mountinfo) {
        return new KernelMounts(Arrays.stream(mountinfo.split("\n", -1))
                .filter(line -> !line.isEmpty())
                .map(KernelMounts::parseLine)
                .toList());
    }

    /** The topmost mount at exactly this path. */
    public Optional<Mount> at(Path path) {
        String point = path.toString();
        return mounts.stream().filter(mount -> mount.point().equals(point)).reduce((lower, upper) -> upper);
    }

    public Optional<Mount> containing(Path path) {
        Path parent = path.getParent();
        return at(path).or(() -> parent == null ? Optional.empty() : containing(parent));
    }

    /** Matches the bind mounts of this folder and of anything in it. */
    public Predicate<Mount> bindsOf(Path folder) {
        Mount home = containing(folder).orElse(null);
        if (home == null) {
            // In a chroot the table lacks the mount that holds the root.
            return mount -> mount.root().contains(folder + "/");
        }
        String inside = Path.of(home.root())
                .resolve(Path.of(home.point()).relativize(folder))
                .toString();
        return mount -> mount.device().equals(home.device()) && within(mount.root(), inside);
    }

    /** The mount points that lie in the tree or show a part of it. */
    public List<String> overlapping(Path tree) {
        return mounts.stream()
                .filter(bindsOf(tree).or(mount -> within(mount.point(), tree.toString())))
                .map(Mount::point)
                .toList();
    }

    private static boolean within(String path, String folder) {
        return path.equals(folder) || path.startsWith(folder + "/");
    }

    private static Mount parseLine(String line) {
        List<String> fields = List.of(line.split(" ", -1));
        int separator = fields.indexOf("-");
        return new Mount(
                fields.get(2),
                unescape(fields.get(3)),
                unescape(fields.get(4)),
                List.of(fields.get(5).split(",", -1)),
                fields.get(separator + 1),
                unescape(fields.get(separator + 2)));
    }

    private static String unescape(String field) {
        return field.indexOf('\\') < 0
                ? field
                : ESCAPE.matcher(field)
                        .replaceAll(octal ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8))));
    }
}
