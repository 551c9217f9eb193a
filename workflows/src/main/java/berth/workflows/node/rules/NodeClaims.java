package berth.workflows.node.rules;

import berth.model.id.VolumeId;
import berth.workflows.message.NodeClaim;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** The volumes that claim a node, and its attach slots. A slot is taken before the first call and freed after the last. */
final class NodeClaims {
    /** In the order of their latest claims, which is the order in which slots are granted. */
    private final List<NodeClaim> claims = new ArrayList<>();
    /** Volumes whose workflows were terminated, and that hear nothing until they are recovered. */
    @JsonProperty("unheard")
    private final SortedSet<VolumeId> terminated = new TreeSet<>();

    /** While a node looks for the claims of an earlier run: the volumes that have told it something newer. */
    private final SortedSet<VolumeId> heard = new TreeSet<>();

    List<NodeClaim> all() {
        return List.copyOf(claims);
    }

    List<VolumeId> volumes() {
        return claims.stream().map(NodeClaim::volume).sorted().toList();
    }

    /** The serial of the volume's claim if that has a slot, else 0. */
    long slotFor(VolumeId volume) {
        return claims.stream()
                .filter(claim -> claim.volume().equals(volume) && claim.slot() == NodeClaim.Slot.HELD)
                .mapToLong(NodeClaim::serial)
                .findFirst()
                .orElse(0);
    }

    boolean isEmpty() {
        return claims.isEmpty();
    }

    void put(NodeClaim claim) {
        remove(claim.volume());
        claims.add(claim);
    }

    void remove(VolumeId volume) {
        claims.removeIf(claim -> claim.volume().equals(volume));
        terminated.remove(volume);
    }

    void heardFrom(VolumeId volume) {
        heard.add(volume);
    }

    /** Returns those that were taken. */
    List<NodeClaim> adopt(List<NodeClaim> found) {
        List<NodeClaim> taken =
                found.stream().filter(claim -> !heard.contains(claim.volume())).toList();
        taken.forEach(this::put);
        heard.clear();
        return taken;
    }

    boolean allTerminated() {
        return terminated.containsAll(volumes());
    }

    void notDelivered(VolumeId volume, boolean giveUp) {
        if (giveUp) {
            remove(volume);
        } else if (volumes().contains(volume)) {
            terminated.add(volume);
        }
    }

    boolean isTerminated(VolumeId volume) {
        return terminated.contains(volume);
    }

    boolean anyTerminated() {
        return !terminated.isEmpty();
    }

    /** Returns the claims that have just got a slot. */
    List<NodeClaim> grantSlots(NodeReport report) {
        List<NodeClaim> granted = new ArrayList<>();
        report.plugins().forEach((name, plugin) -> {
            long free = plugin.maxVolumes()
                    - claims.stream()
                            .filter(claim -> claim.plugin().equals(name) && claim.slot() == NodeClaim.Slot.HELD)
                            .count();
            for (int i = 0; i < claims.size() && free > 0; i++) {
                if (claims.get(i).plugin().equals(name) && claims.get(i).slot() == NodeClaim.Slot.WANTED) {
                    claims.set(i, claims.get(i).granted());
                    granted.add(claims.get(i));
                    free--;
                }
            }
        });
        return granted;
    }
}
