package berth.activities.host;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One mount namespace's {@code mountinfo}. Reading it touches no mount, so a hung mount cannot block it. A container
 * host has thousands of mounts, so only the lines that a question needs are parsed.
 */
public final class MountTable {
    private final String text;

    public MountTable(String mountinfo) {
        text = "\n" + mountinfo;
    }

    /** This process's. It takes milliseconds on a host with many mounts, so callers avoid it where they can. */
    public static MountTable read() {
        try {
            return new MountTable(
                    new String(Files.readAllBytes(Path.of("/proc/self/mountinfo")), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The topmost mount at each mount point at or below a folder. */
    public NavigableMap<String, MountEntry> under(Path realFolder) {
        String folder = realFolder.toString();
        NavigableMap<String, MountEntry> found = new TreeMap<>();
        linesWith(" " + escape(folder)).stream()
                .filter(entry -> MountEntry.isAtOrBelow(entry.point(), folder))
                .forEach(entry ->
                        found.merge(entry.point(), entry, (one, other) -> one.parent() == other.id() ? one : other));
        return found;
    }

    /** The mount that a path is on. */
    public Optional<MountEntry> containing(Path realPath) {
        return linesWith(" - ").stream()
                .filter(entry -> MountEntry.isAtOrBelow(realPath.toString(), entry.point()))
                .reduce((one, other) -> other.point().length() >= one.point().length() ? other : one);
    }

    List<MountEntry> onDevice(String device) {
        return linesWith(" " + device + " ").stream()
                .filter(entry -> entry.device().equals(device))
                .toList();
    }

    Optional<MountEntry> withId(int id) {
        return linesWith("\n" + id + " ").stream().findFirst();
    }

    private List<MountEntry> linesWith(String needle) {
        List<MountEntry> entries = new ArrayList<>();
        int at = text.indexOf(needle);
        while (at >= 0) {
            int end = text.indexOf('\n', at + 1);
            entries.add(MountEntry.parse(text.substring(text.lastIndexOf('\n', at) + 1, end)));
            at = text.indexOf(needle, end);
        }
        return entries;
    }

    private static String escape(String path) {
        return path.replace("\\", "\\134")
                .replace(" ", "\\040")
                .replace("\t", "\\011")
                .replace("\n", "\\012");
    }
}
