package berth.client.docker.counts;

import berth.model.text.Names;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * An attachment that this host's containers share. It is recorded before it is asked for.
 *
 * @param attachment a name that is used once, so that a DELETE which arrives late cannot touch a successor
 * @param path empty until it is attached
 * @param holders for each mount ID, its Mounts that no Unmount has matched yet
 */
public record SharedAttachment(String volume, String attachment, String path, Map<String, Integer> holders) {
    /** The ID in all of Podman's Mounts, on every host. */
    public static final String PODMAN = "2f73349cfc4630255319c6c8dfc1b46a8996ace9d14d8e07563b165915918ec2";

    public SharedAttachment {
        Names.require(volume, "volume");
        Names.require(attachment, "attachment");
        if (holders.values().stream().anyMatch(count -> count < 1)) {
            throw new IllegalArgumentException("A count is below 1.");
        }
        holders = Collections.unmodifiableSortedMap(new TreeMap<>(holders));
    }

    boolean isHeld() {
        return !holders.isEmpty();
    }

    /**
     * Docker mounts a running container's ID a second time for {@code docker cp}, so repeats count. Podman counts for
     * itself, and repeats a Mount only if it missed the first one's answer.
     */
    SharedAttachment mountedBy(String id, String at) {
        SortedMap<String, Integer> more = new TreeMap<>(holders);
        more.merge(id, 1, (count, one) -> id.equals(PODMAN) ? one : count + one);
        return new SharedAttachment(volume, attachment, at, more);
    }

    SharedAttachment unmountedBy(String id) {
        SortedMap<String, Integer> fewer = new TreeMap<>(holders);
        fewer.computeIfPresent(id, (same, count) -> count > 1 ? count - 1 : null);
        return new SharedAttachment(volume, attachment, path, fewer);
    }

    SharedAttachment withoutHolders() {
        return new SharedAttachment(volume, attachment, path, new TreeMap<>());
    }
}
