package berth.client.docker;

import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * An attachment that this plugin has asked for, or is about to.
 *
 * @param attachment a name that is used once, so that a DELETE which arrives late cannot touch a successor
 * @param path empty until it is attached
 * @param holders for each mount ID, its Mounts that no Unmount has matched yet
 */
record Claim(String volume, String attachment, String path, SortedMap<String, Integer> holders) {
    /** The ID in all of Podman's Mounts, on every host. */
    static final String PODMAN = "2f73349cfc4630255319c6c8dfc1b46a8996ace9d14d8e07563b165915918ec2";

    Claim {
        holders = Collections.unmodifiableSortedMap(new TreeMap<>(holders));
    }

    boolean isHeld() {
        return !holders.isEmpty();
    }

    /**
     * Docker mounts a running container's ID a second time for {@code docker cp}, so repeats count. Podman counts for
     * itself, and repeats a Mount only if it missed the first one's answer.
     */
    Claim mountedBy(String id, String at) {
        SortedMap<String, Integer> more = new TreeMap<>(holders);
        more.merge(id, 1, (count, one) -> id.equals(PODMAN) ? one : count + one);
        return new Claim(volume, attachment, at, more);
    }

    Claim unmountedBy(String id) {
        SortedMap<String, Integer> fewer = new TreeMap<>(holders);
        fewer.computeIfPresent(id, (same, count) -> count > 1 ? count - 1 : null);
        return new Claim(volume, attachment, path, fewer);
    }

    Claim voided() {
        return new Claim(volume, attachment, path, new TreeMap<>());
    }
}
