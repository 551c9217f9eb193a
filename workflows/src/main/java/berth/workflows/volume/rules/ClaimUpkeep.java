package berth.workflows.volume.rules;

import berth.workflows.effect.Effect;
import berth.workflows.entity.Phase;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.NodeClaim;
import berth.workflows.volume.plan.Planner;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps nodes, and the plugin's workflow, told of what this volume needs from them. */
final class ClaimUpkeep {
    /** A claim outlasts its attachment, so that a workload that restarts in place costs its node no message. */
    private static final Duration LINGER = Duration.ofMinutes(1);

    private final VolumeState state;
    private final Planner planner;
    private final Instant now;

    ClaimUpkeep(VolumeState state, Planner planner, Instant now) {
        this.state = state;
        this.planner = planner;
        this.now = now;
    }

    /** Absent while the node is in use. */
    static @Nullable Instant expiry(NodePlacement placement) {
        Instant idleSince = placement.idleSince();
        return idleSince == null ? null : idleSince.plus(LINGER);
    }

    void settle() {
        List.copyOf(state.placements()).forEach(this::settle);
        boolean awaited = !state.controller().known()
                && (planner.owedByVolume(state).isPresent()
                        || !state.attachments().isEmpty());
        if (awaited || state.controllerEffects().anyMatch(Effect::failing)) {
            state.awaitController();
        }
    }

    private void settle(NodePlacement placement) {
        boolean inUse = state.hasEffects(placement)
                || state.attachments().stream().anyMatch(each -> each.node().equals(placement.node()));
        placement.used(inUse, now);
        Instant expiry = expiry(placement);
        boolean expired = expiry != null && (state.phase() == Phase.DELETING || !expiry.isAfter(now));
        boolean lingers =
                !expired && placement.claim() != null && placement.info().standing() == NodeInfo.Standing.OPEN;
        if (inUse || lingers) {
            claim(placement);
        } else if (placement.claim() != null) {
            state.leave(placement);
        }
        if (expired && placement.lateUntil(now).isEmpty()) {
            state.forget(placement);
        }
    }

    /** Tells the node, unless it knows already. */
    void claim(NodePlacement placement) {
        NodeClaim.Slot slot = slotNeeded(placement);
        NodeClaim told = placement.claim();
        if (told == null || (slot != told.slot() && !(slot == NodeClaim.Slot.HELD && placement.hasSlot()))) {
            state.claim(placement, slot);
        }
    }

    private NodeClaim.Slot slotNeeded(NodePlacement placement) {
        boolean wanted =
                state.phase() == Phase.READY && !state.wantedOn(placement).isEmpty();
        if (placement.maxVolumes() == 0 || (!wanted && placement.terms() == null)) {
            return NodeClaim.Slot.NONE;
        }
        return placement.hasSlot() || placement.terms() != null ? NodeClaim.Slot.HELD : NodeClaim.Slot.WANTED;
    }
}
