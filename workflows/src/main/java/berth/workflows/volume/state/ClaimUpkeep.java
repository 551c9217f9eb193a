package berth.workflows.volume.state;

import berth.workflows.entity.Phase;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.Message;
import berth.workflows.message.NodeClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Keeps nodes, and the plugin's workflow, told of what this volume needs from them. */
final class ClaimUpkeep {
    /** A claim outlasts its attachment, so that a workload that restarts in place costs its node no message. */
    static final Duration LINGER = Duration.ofMinutes(1);

    private final Volume volume;
    private final VolumeState state;
    private final Instant now;

    ClaimUpkeep(Volume volume, Instant now) {
        this.volume = volume;
        this.state = volume.state;
        this.now = now;
    }

    void settle() {
        List.copyOf(state.lanes.values()).forEach(this::settle);
        if (!state.awaitingController && needsControllerNews()) {
            state.awaitingController = true;
            volume.send(new Message.AwaitController(
                    state.plugin(), state.controller().version()));
        }
    }

    private void settle(NodePlacement lane) {
        boolean inUse = state.hasEffects(lane)
                || state.attachments.stream().anyMatch(each -> each.spec.node().equals(lane.node()));
        Instant idleSince = inUse ? null : lane.idleSince == null ? now : lane.idleSince;
        lane.idleSince = idleSince;
        boolean expired = idleSince != null
                && (state.phase() == Phase.DELETING || !idleSince.plus(LINGER).isAfter(now));
        boolean mustLeave = !inUse && (expired || lane.info.standing() != NodeInfo.Standing.OPEN);
        if (!mustLeave && (inUse || lane.claim != null)) {
            claim(lane);
        } else if (lane.claim != null) {
            volume.send(new Message.LeaveNode(lane.node(), state.id, lane.forced));
            lane.claim = null;
            lane.forced = false;
            lane.hasSlot = false;
            volume.changed();
        }
        if (expired && lane.lateUntil(now).isEmpty()) {
            state.lanes.remove(lane.node());
        }
    }

    void claim(NodePlacement lane) {
        NodeClaim.Slot slot = slotNeeded(lane);
        NodeClaim.Slot told = lane.claim == null ? null : lane.claim.slot();
        if (slot == told || (slot == NodeClaim.Slot.HELD && lane.hasSlot && told != null)) {
            return;
        }
        lane.hasSlot = slot == NodeClaim.Slot.HELD;
        lane.claim = new NodeClaim(state.id, state.plugin(), ++state.claims, lane.info.version(), slot);
        volume.send(new Message.ClaimNode(lane.node(), lane.claim));
        volume.changed();
    }

    private NodeClaim.Slot slotNeeded(NodePlacement lane) {
        boolean wanted = state.phase() == Phase.READY && !state.wantedOn(lane).isEmpty();
        if (lane.maxVolumes() == 0 || (!wanted && lane.placement == null)) {
            return NodeClaim.Slot.NONE;
        }
        return lane.hasSlot || lane.placement != null ? NodeClaim.Slot.HELD : NodeClaim.Slot.WANTED;
    }

    private boolean needsControllerNews() {
        boolean awaited = !state.controller().known()
                && (volume.planner.owedByVolume(state).isPresent() || !state.attachments.isEmpty());
        return awaited || state.controllerEffects().anyMatch(effect -> effect.trouble() != null);
    }
}
