package berth.localcsi.request;

import static berth.localcsi.request.Refusals.invalid;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The mount flags that the driver passes on. The rest are refused by position and never repeated, since a flag meant
 * for another driver may be a password, and some (bind, loop, logdev) would reach outside the volume.
 */
public final class AllowedMountFlags {
    private static final List<String> PER_MOUNT =
            List.of("ro", "nosuid", "nodev", "noexec", "noatime", "nodiratime", "relatime", "strictatime");
    private static final Set<String> DEFAULTS = Set.of("", "defaults", "rw", "suid", "dev", "exec", "async");
    private static final Pattern PER_FILE_SYSTEM = Pattern.compile("sync|dirsync|lazytime|(no)?(discard|barrier|acl)"
            + "|user_xattr|(usr|grp|prj|no)quota|data=(journal|ordered|writeback)|errors=(continue|remount-ro)"
            + "|nouuid|inode(32|64)|largeio|wsync|(commit|logbufs|logbsize|allocsize)=[0-9]{1,9}[kmg]?");
    private static final int MAX_FLAGS = 64;

    private AllowedMountFlags() {}

    static List<String> parse(List<String> given) {
        Set<String> flags = new LinkedHashSet<>();
        if (given.size() > MAX_FLAGS) {
            throw invalid("mount_flags has more than " + MAX_FLAGS + " entries.");
        }
        for (int i = 0; i < given.size(); i++) {
            for (String part : given.get(i).split(",", -1)) {
                String flag = part.strip().toLowerCase(Locale.ROOT);
                if (PER_MOUNT.contains(flag) || PER_FILE_SYSTEM.matcher(flag).matches()) {
                    flags.add(flag);
                } else if (!DEFAULTS.contains(flag)) {
                    throw invalid("Mount flag " + (i + 1) + " is not one that this driver knows. It takes "
                            + String.join(", ", PER_MOUNT) + " and, for an image, the usual ext4 and XFS options.");
                }
            }
        }
        return List.copyOf(flags);
    }

    /** Those that each target carries for itself. */
    public static List<String> perMount(List<String> flags) {
        return flags.stream().filter(PER_MOUNT::contains).toList();
    }

    /** Those that the file system gets when it is first mounted. */
    public static List<String> perFileSystem(List<String> flags) {
        return flags.stream().filter(flag -> !PER_MOUNT.contains(flag)).toList();
    }
}
