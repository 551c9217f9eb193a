package berth.client.docker.counts;

import berth.io.StartupException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Which containers use which attachment on this host. A new holder is on disk before it counts. One that leaves stops counting even if the disk is full, since a file that counts too many is safe. An attachment is
 * wanted while it has holders, or while a Mount in progress pins it. After that its detach is pending, and it is never
 * wanted again. Pins are not saved, so after a crash the attachment of an unfinished Mount is detached.
 */
public final class MountCounts {
    /** An attachment that has holders. {@code mounts} grows with each Mount since the plugin started. */
    public record Held(String volume, String attachment, String path, long mounts) {}

    private final MountCountsFile file;
    private final HostIdentity host;
    private final String owner;
    private final Consumer<String> log;
    private final Map<String, Long> mountsByName = new HashMap<>();
    private final Set<String> pinned = new HashSet<>();
    private Map<String, SharedAttachment> byName = new TreeMap<>();
    private boolean unsaved;

    public MountCounts(MountCountsFile file, HostIdentity host, Consumer<String> log) {
        this.log = log;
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
        if (saved.isPresent()) {
            // The plugin must start on a full disk too, to serve the Unmounts of what the file counts.
            applyAndTryToSave(byName);
            return;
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

    public synchronized List<Held> allHeld() {
        return byName.values().stream()
                .filter(SharedAttachment::isHeld)
                .map(shared -> new Held(
                        shared.volume(),
                        shared.attachment(),
                        shared.path(),
                        mountsByName.getOrDefault(shared.attachment(), 0L)))
                .toList();
    }

    /** A Mount that came during or after the search for users is for a container that the search could not see. */
    public synchronized boolean clearUnlessMountedSince(Held seen) {
        if (pinned.contains(seen.attachment()) || !allHeld().contains(seen)) {
            return false;
        }
        clearHolders(Objects.requireNonNull(byName.get(seen.attachment())));
        return true;
    }

    /** Writes the changes that a full disk refused, if it takes them now. */
    public synchronized void saveIfBehind() {
        if (unsaved) {
            applyAndTryToSave(byName);
        }
    }

    public synchronized Optional<SharedAttachment> pinHeld(String volume) {
        Optional<SharedAttachment> held = held(volume);
        held.ifPresent(shared -> pinned.add(shared.attachment()));
        return held;
    }

    public synchronized SharedAttachment pinNew(String volume) {
        SharedAttachment shared =
                new SharedAttachment(volume, "docker-" + HostIdentity.randomTag(), "", new TreeMap<>());
        save(with(shared));
        pinned.add(shared.attachment());
        return shared;
    }

    public synchronized void unpin(SharedAttachment shared) {
        pinned.remove(shared.attachment());
    }

    public synchronized void addHolder(SharedAttachment shared, String id, String path) {
        save(with(latest(shared).mountedBy(id, path)));
        mountsByName.merge(shared.attachment(), 1L, Long::sum);
    }

    /** An ID that holds nothing changes nothing: it is from before a reboot, or its Mount failed. */
    public synchronized void removeHolder(String volume, String id) {
        held(volume)
                .filter(shared -> shared.holders().containsKey(id))
                .ifPresent(shared -> applyAndTryToSave(with(shared.unmountedBy(id))));
    }

    public synchronized void clearHolders(SharedAttachment shared) {
        applyAndTryToSave(with(latest(shared).withoutHolders()));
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
        mountsByName.remove(attachment);
        applyAndTryToSave(next);
        return true;
    }

    private boolean wants(String attachment) {
        SharedAttachment shared = byName.get(attachment);
        return shared != null && (shared.isHeld() || pinned.contains(attachment));
    }

    private SharedAttachment latest(SharedAttachment shared) {
        return Objects.requireNonNull(byName.get(shared.attachment()));
    }

    private Map<String, SharedAttachment> with(SharedAttachment shared) {
        Map<String, SharedAttachment> next = new TreeMap<>(byName);
        next.put(shared.attachment(), shared);
        return next;
    }

    private void save(Map<String, SharedAttachment> next) {
        file.write(host, owner, next.values());
        byName = next;
        unsaved = false;
    }

    private void applyAndTryToSave(Map<String, SharedAttachment> next) {
        try {
            save(next);
        } catch (UncheckedIOException e) {
            if (!unsaved) {
                log.accept(e.getMessage() + " Until then Unmounts are served, and Mounts are refused.");
            }
            byName = next;
            unsaved = true;
        }
    }

    private void requireSameNode(MountCountsFile.Contents saved) {
        if (!saved.claims().isEmpty()
                && !(saved.cluster().equals(host.cluster()) && saved.node().equals(host.node()))) {
            throw new StartupException(file.path() + " has mounts of node " + saved.node() + " in cluster "
                    + saved.cluster() + ". Start with that --node and --cluster, or give another --data-dir.");
        }
    }
}
