package berth.client.docker;

import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Mount and Unmount. All of a host's containers share one attachment of a volume, and the last to leave ends it. */
final class Mounts {
    private final Ledger ledger;
    private final Attacher attacher;
    private final Detacher detacher;
    private final Consumer<String> log;
    private final Set<String> beingMounted = ConcurrentHashMap.newKeySet();

    Mounts(Ledger ledger, Attacher attacher, Detacher detacher, Consumer<String> log) {
        this.ledger = ledger;
        this.attacher = attacher;
        this.detacher = detacher;
        this.log = log;
    }

    /** Returns the path. The holder is on disk by then: counting one too many is safe, and one too few is not. */
    String mount(String volume, String id, Wait wait) {
        while (!beingMounted.add(volume)) {
            wait.pause("Volume " + volume + " is still being attached for another container. `berth explain " + volume
                    + "` shows why.");
        }
        try {
            return share(volume, id, wait).orElseGet(() -> attach(volume, id, wait));
        } catch (RuntimeException e) {
            detacher.payNow(volume);
            throw e;
        } finally {
            beingMounted.remove(volume);
        }
    }

    /** Succeeds once the detach is owed on disk, since neither engine repeats an Unmount that failed. */
    void unmount(String volume, String id) {
        ledger.removeHolder(volume, id);
        detacher.payNow(volume);
    }

    Optional<String> path(String volume) {
        return ledger.held(volume).map(Claim::path);
    }

    private Optional<String> share(String volume, String id, Wait wait) {
        return ledger.pinHeld(volume).flatMap(claim -> {
            try {
                Optional<String> path = attacher.confirm(claim, wait);
                if (path.isPresent()) {
                    ledger.addHolder(claim, id, path.get());
                } else {
                    log.accept("Volume " + volume + " was detached without this plugin. Its count starts afresh.");
                    ledger.voidHolders(claim);
                }
                return path;
            } finally {
                ledger.unpin(claim);
            }
        });
    }

    private String attach(String volume, String id, Wait wait) {
        Claim claim = ledger.pinNew(volume);
        try {
            String path = attacher.attach(claim, wait);
            ledger.addHolder(claim, id, path);
            log.accept("Attached volume " + volume + " (" + claim.attachment() + ").");
            return path;
        } finally {
            ledger.unpin(claim);
        }
    }
}
