package berth.client.docker.counts;

import berth.io.StartupException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Which containers use which attachment on this host. Each change is on disk before it takes effect. An attachment is
 * wanted while it has holders, or while a Mount in progress pins it. After that its detach is pending, and it is never
 * wanted again. Pins are not saved, so after a crash the attachment of an unfinished Mount is detached.
 */
public final class MountCounts {
    private final MountCountsFile file;
    private final HostIdentity host;
    private final String owner;
    private final Set<String> pinned = new HashSet<>();
    private Map<String, SharedAttachment> byName = new TreeMap<>();

    public MountCounts(MountCountsFile file, HostIdentity host) {
        this.file = file;
        this.host = host;
        Optional<MountCountsFile.Contents> saved = file.read();
        saved.ifPresent(this::requireSameNode);
        Optional<MountCountsFile.Contents> current =
                saved.filter(contents -> contents.boot().equals(host.boot()));
        owner = current.map(MountCountsFile.Contents::owner).orElseGet(host::newOwner);
        for (SharedAttachment shared :
                saved.map(MountCountsFile.Contents::claims).orElse(List.of())) {
            byName.put(shared.attachment(), current.isPresent() ? shared : shared.withoutHolders());
        }
        try {
            file.write(host, owner, byName.values());
        } catch (UncheckedIOException e) {
            throw new StartupException(String.valueOf(e.getMessage()), e);
        }
    }

    public String owner() {
        return owner;
    }

    public synchronized Optional<SharedAttachment> held(String volume) {
        return byName.values().stream()
                .filter(shared -> shared.volume().equals(volume) && shared.isHeld())
                .findFirst();
    }

    public synchronized Optional<SharedAttachment> pinHeld(String volume) {
        Optional<SharedAttachment> held = held(volume);
        held.ifPresent(shared -> pinned.add(shared.attachment()));
        return held;
    }

    public synchronized SharedAttachment pinNew(String volume) {
        SharedAttachment shared =
                new SharedAttachment(volume, "docker-" + HostIdentity.randomTag(), "", new TreeMap<>());
        put(shared);
        pinned.add(shared.attachment());
        return shared;
    }

    public synchronized void unpin(SharedAttachment shared) {
        pinned.remove(shared.attachment());
    }

    public synchronized void addHolder(SharedAttachment shared, String id, String path) {
        put(latest(shared).mountedBy(id, path));
    }

    /** An ID that holds nothing changes nothing: it is from before a reboot, or its Mount failed. */
    public synchronized void removeHolder(String volume, String id) {
        held(volume)
                .filter(shared -> shared.holders().containsKey(id))
                .ifPresent(shared -> put(shared.unmountedBy(id)));
    }

    public synchronized void clearHolders(SharedAttachment shared) {
        put(latest(shared).withoutHolders());
    }

    public synchronized List<SharedAttachment> pendingDetaches() {
        return byName.values().stream()
                .filter(shared -> !wants(shared.attachment()))
                .toList();
    }

    /** Whether this host made the attachment and no longer uses it. One from another data folder may be in use. */
    public synchronized boolean isOrphan(String attachment, String itsOwner) {
        boolean ours = itsOwner.equals(owner) || byName.containsKey(attachment) || host.isOfEarlierBoot(itsOwner);
        return ours && !wants(attachment);
    }

    /** Call it once the API has accepted the detach. Returns false if the attachment was forgotten already. */
    public synchronized boolean forget(String attachment) {
        Map<String, SharedAttachment> next = new TreeMap<>(byName);
        if (next.remove(attachment) == null) {
            return false;
        }
        save(next);
        return true;
    }

    private boolean wants(String attachment) {
        SharedAttachment shared = byName.get(attachment);
        return shared != null && (shared.isHeld() || pinned.contains(attachment));
    }

    private SharedAttachment latest(SharedAttachment shared) {
        return Objects.requireNonNull(byName.get(shared.attachment()));
    }

    private void put(SharedAttachment shared) {
        Map<String, SharedAttachment> next = new TreeMap<>(byName);
        next.put(shared.attachment(), shared);
        save(next);
    }

    private void save(Map<String, SharedAttachment> next) {
        file.write(host, owner, next.values());
        byName = next;
    }

    private void requireSameNode(MountCountsFile.Contents saved) {
        if (!saved.claims().isEmpty()
                && !(saved.cluster().equals(host.cluster()) && saved.node().equals(host.node()))) {
            throw new StartupException(file.path() + " has mounts of node " + saved.node() + " in cluster "
                    + saved.cluster() + ". Start with that --node and --cluster, or give another --data-dir.");
        }
    }
}
