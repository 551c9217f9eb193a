package berth.testkit.driver;

import berth.testkit.driver.DiskOnHost.Link;
import berth.testkit.os.FuseMounts;
import berth.testkit.os.Mounter;
import berth.testkit.rpc.Breach;
import berth.testkit.rpc.Breach.Kind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.Function;

/** Reads and changes the storage directly, without the orchestrator's knowledge. Disks are named by label. */
public final class StorageAdmin {
    private final Storage storage;
    private final Mounter mounter;

    StorageAdmin(Storage storage, Mounter mounter) {
        this.storage = storage;
        this.mounter = mounter;
    }

    /** Makes a disk that was there before the orchestrator, and returns its external ID. */
    public String seed(String label) {
        synchronized (storage) {
            Disk disk = storage.addDisk(label, label, Storage.DEFAULT_BYTES);
            disk.seeded = true;
            return disk.id;
        }
    }

    /** From now on a call about a deleted volume gets NOT_FOUND and is no breach, as older records cannot know of it. */
    public void callerMayForgetDeletes() {
        storage.callerMayForgetDeletes = true;
    }

    /** From now on two hosts may write one volume, as on storage that cannot prevent it. */
    public void allowSecondWriter() {
        storage.allowsSecondWriter = true;
    }

    public boolean exists(String label) {
        return storage.labelled(label).isPresent();
    }

    public String externalId(String label) {
        return with(label, disk -> disk.id);
    }

    public Map<String, String> context(String label) {
        return with(label, Disk::context);
    }

    /** The folder that holds the disk's files. */
    public Path data(String label) {
        return with(label, disk -> disk.folder);
    }

    public long bytes(String label) {
        return with(label, disk -> disk.bytes);
    }

    /** The mutable parameters in force. */
    public Map<String, String> settings(String label) {
        return with(label, disk -> Map.copyOf(disk.settings));
    }

    /** The names of the hosts that the disk is attached to. */
    public List<String> attachedTo(String label) {
        return with(
                label,
                disk -> disk.everywhere().stream()
                        .filter(DiskOnHost::attached)
                        .map(onHost -> onHost.host)
                        .toList());
    }

    /** From now on, calls about this label need the secret {@code password} with this value. */
    public void requirePassword(String label, String password) {
        storage.passwords.put(label, password);
    }

    public void snapshotReady(String label, boolean ready) {
        toggle(storage.unreadyImages, label, !ready);
    }

    /** While a host is fenced, detaching a disk that is mounted there is no breach. */
    public void fenced(String host, boolean fenced) {
        toggle(storage.fencedHosts, host, fenced);
    }

    /** From now on, calls about this label are answered with these lies, and no others. */
    public void lie(String label, Lie... lies) {
        storage.lies.put(label, Set.of(lies));
    }

    public void reportAbnormal(String label, String message) {
        with(label, disk -> disk.abnormalMessage = message);
    }

    public void attachStray(String label, String host) {
        with(label, disk -> disk.on(host).link = Link.STRAY);
    }

    public void dropAttachment(String label, String host) {
        with(label, disk -> disk.on(host).link = Link.DROPPED);
    }

    /** Unmounts one target, as a careless administrator might. */
    public void loseMount(String label, String host, Path target) {
        with(label, disk -> {
            mounter.unmount(target);
            disk.on(host).lost.add(target);
            return disk.on(host).targets.keySet().remove(target);
        });
    }

    /** Unmounts the staging path, and leaves its binds. */
    public void loseStage(String label, String host) {
        with(label, disk -> {
            DiskOnHost here = disk.on(host);
            if (here.staging != null) {
                mounter.unmount(here.staging);
                here.lost.add(here.staging);
                here.staging = null;
            }
            return here;
        });
    }

    /** Puts a dead FUSE mount in the place of one target. */
    public void killMount(String label, String host, Path target) {
        with(label, disk -> {
            if (disk.on(host).targets.containsKey(target)) {
                mounter.unmount(target);
                FuseMounts.mountDead(target);
            }
            return disk;
        });
    }

    /** Puts a dead FUSE mount in the place of the stage and of each bind of it, as when a driver's daemon dies. */
    public void killStage(String label, String host) {
        with(label, disk -> {
            DiskOnHost here = disk.on(host);
            Path staging = here.staging;
            if (staging != null) {
                mounter.unmount(staging);
                FuseMounts.mountDead(staging);
                here.targets.forEach((target, readOnly) -> {
                    mounter.unmount(target);
                    mounter.mount(staging, target, readOnly);
                });
            }
            return here;
        });
    }

    /** Whether the disk was detached from under the host's mounts, which then stand for mounts that lead nowhere. */
    public boolean cutOff(String label, String host) {
        return with(label, disk -> disk.on(host).link == Link.SEVERED);
    }

    /** Detaches every disk from a host, as a cloud does when it is powered off. */
    public void dropAttachments(String host) {
        synchronized (storage) {
            storage.liveDisks().stream()
                    .map(disk -> disk.on(host))
                    .filter(onHost -> onHost.link == Link.ATTACHED)
                    .forEach(onHost -> onHost.link = Link.DROPPED);
        }
    }

    /** Drops every mount of a host, as a reboot does. Its disks stay attached. */
    public void loseMounts(String host) {
        synchronized (storage) {
            for (Disk disk : storage.allDisks()) {
                DiskOnHost onHost = disk.on(host);
                onHost.targets.keySet().forEach(mounter::unmount);
                onHost.targets.clear();
                onHost.lost.clear();
                if (onHost.staging != null) {
                    mounter.unmount(onHost.staging);
                    onHost.staging = null;
                }
            }
        }
    }

    /** All that the orchestrator has made and not undone: mounts, attachments, disks and snapshots. */
    List<Breach> leftovers() {
        List<Breach> left = new ArrayList<>();
        synchronized (storage) {
            for (Disk disk : storage.allDisks()) {
                for (DiskOnHost onHost : disk.everywhere()) {
                    if (onHost.mounted() || onHost.link == Link.ATTACHED) {
                        String what = onHost.mounted() ? "mounted on " : "attached to ";
                        left.add(new Breach(Kind.LEAK, disk.label, "still " + what + onHost.host));
                    }
                }
                if (!disk.deleted && !disk.seeded) {
                    left.add(new Breach(Kind.LEAK, disk.label, disk.id + " was never deleted"));
                }
            }
            storage.images
                    .values()
                    .forEach(
                            image -> left.add(new Breach(Kind.LEAK, image.label(), image.id() + " was never deleted")));
        }
        return left;
    }

    private <T> T with(String label, Function<Disk, T> action) {
        synchronized (storage) {
            return action.apply(
                    storage.labelled(label).orElseThrow(() -> new NoSuchElementException("no disk " + label)));
        }
    }

    private static void toggle(Set<String> set, String member, boolean present) {
        if (present) {
            set.add(member);
        } else {
            set.remove(member);
        }
    }
}
