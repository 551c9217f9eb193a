package berth.localcsi.store;

import berth.localcsi.request.Access;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a node may have put a volume. It is stored before the mounts are made and outlives them in a reboot, so only
 * the mount table says what is really there.
 *
 * @param linked its targets are symbolic links
 * @param targets by path
 */
public record Staging(String path, Access access, boolean linked, Map<String, Target> targets) {
    public record Target(Access access, boolean readOnly) {}

    public Staging {
        targets = Collections.unmodifiableMap(new TreeMap<>(targets));
    }

    public Path folder() {
        return Path.of(path);
    }

    public Staging with(Path targetPath, @Nullable Target target) {
        Map<String, Target> changed = new TreeMap<>(targets);
        changed.compute(targetPath.toString(), (key, old) -> target);
        return new Staging(path, access, linked, changed);
    }
}
