package berth.client.docker;

import berth.io.StartupException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Who uses which attachment on this host. Each change is on disk before it takes effect. A claim is wanted while it
 * has holders or a Mount has pinned it; after that its detach is owed, and it is never wanted again. Pins are not
 * saved, so a Mount that a crash cut short is owed its detach.
 */
final class Ledger {
    private final LedgerFile file;
    private final Host host;
    private final String owner;
    private final Set<String> pinned = new HashSet<>();
    private Map<String, Claim> claims = new TreeMap<>();

    Ledger(LedgerFile file, Host host) {
        this.file = file;
        this.host = host;
        Optional<LedgerFile.Contents> saved = file.read();
        saved.ifPresent(this::requireSamePlace);
        Optional<LedgerFile.Contents> current =
                saved.filter(contents -> contents.boot().equals(host.boot()));
        owner = current.map(LedgerFile.Contents::owner).orElseGet(host::newOwner);
        for (Claim claim : saved.map(LedgerFile.Contents::claims).orElse(List.of())) {
            claims.put(claim.attachment(), current.isPresent() ? claim : claim.voided());
        }
        try {
            file.write(host, owner, claims.values());
        } catch (PluginException e) {
            throw new StartupException(e.getMessage(), e);
        }
    }

    String owner() {
        return owner;
    }

    synchronized Optional<Claim> held(String volume) {
        return claims.values().stream()
                .filter(claim -> claim.volume().equals(volume) && claim.isHeld())
                .findFirst();
    }

    synchronized Optional<Claim> pinHeld(String volume) {
        Optional<Claim> held = held(volume);
        held.ifPresent(claim -> pinned.add(claim.attachment()));
        return held;
    }

    synchronized Claim pinNew(String volume) {
        Claim claim = new Claim(volume, "docker-" + Host.randomTag(), "", new TreeMap<>());
        put(claim);
        pinned.add(claim.attachment());
        return claim;
    }

    synchronized void unpin(Claim claim) {
        pinned.remove(claim.attachment());
    }

    synchronized void addHolder(Claim pinnedClaim, String id, String path) {
        put(latest(pinnedClaim).mountedBy(id, path));
    }

    /** An ID that holds nothing changes nothing: it is from before a reboot, or its Mount failed. */
    synchronized void removeHolder(String volume, String id) {
        held(volume).filter(claim -> claim.holders().containsKey(id)).ifPresent(claim -> put(claim.unmountedBy(id)));
    }

    synchronized void voidHolders(Claim pinnedClaim) {
        put(latest(pinnedClaim).voided());
    }

    synchronized List<Claim> owed() {
        return claims.values().stream()
                .filter(claim -> !wants(claim.attachment()))
                .toList();
    }

    /** Whether nothing on this host can be using an attachment of this node. Another ledger's may well be in use. */
    synchronized boolean hasForsaken(String attachment, String itsOwner) {
        boolean ours = itsOwner.equals(owner) || claims.containsKey(attachment) || host.isOfEarlierBoot(itsOwner);
        return ours && !wants(attachment);
    }

    /** The API has taken over the detach. Returns false if that was known. */
    synchronized boolean settle(String attachment) {
        Map<String, Claim> next = new TreeMap<>(claims);
        if (next.remove(attachment) == null) {
            return false;
        }
        save(next);
        return true;
    }

    private boolean wants(String attachment) {
        Claim claim = claims.get(attachment);
        return claim != null && (claim.isHeld() || pinned.contains(attachment));
    }

    private Claim latest(Claim pinnedClaim) {
        return Objects.requireNonNull(claims.get(pinnedClaim.attachment()));
    }

    private void put(Claim claim) {
        Map<String, Claim> next = new TreeMap<>(claims);
        next.put(claim.attachment(), claim);
        save(next);
    }

    private void save(Map<String, Claim> next) {
        file.write(host, owner, next.values());
        claims = next;
    }

    private void requireSamePlace(LedgerFile.Contents saved) {
        if (!saved.claims().isEmpty()
                && !(saved.cluster().equals(host.cluster()) && saved.node().equals(host.node()))) {
            throw new StartupException(file.path() + " has mounts of node " + saved.node() + " in cluster "
                    + saved.cluster() + ". Start with that --node and --cluster, or give another --data-dir.");
        }
    }
}
