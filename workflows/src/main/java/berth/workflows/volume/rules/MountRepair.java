package berth.workflows.volume.rules;

import berth.workflows.effect.Effect;
import berth.workflows.info.MountFinding;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;

/** Turns what a node has found into effects that are doubted or must be undone. The sequences then make the calls. */
final class MountRepair {
    private final VolumeState state;
    private final Instant now;

    MountRepair(VolumeState state, Instant now) {
        this.state = state;
        this.now = now;
    }

    void settle() {
        for (Attachment each : state.attachments()) {
            if (each.wanted() && each.target().done()) {
                each.health().takeFinding().ifPresent(finding -> begin(each, finding));
            } else if (!each.target().needsUndo()) {
                each.health().unpublished();
            }
        }
        state.placements().stream()
                .filter(placement ->
                        placement.restaging() && state.mountEffects(placement).noneMatch(Effect::needsUndo))
                .forEach(placement -> placement.restage(false));
    }

    /** The controller is left out, so that a repair does not wait for it. If the mount then fails, it is doubted too. */
    private void begin(Attachment attachment, MountFinding finding) {
        NodePlacement placement = state.placementOf(attachment);
        if (finding.stage() == MountFinding.Fault.DEAD) {
            placement.restage(true);
            state.mountEffects(placement).forEach(Effect::doubt);
        } else if (finding.target() == MountFinding.Fault.DEAD) {
            attachment.health().dead();
        }
        if (finding.lostTarget()) {
            attachment.target().doubt();
        }
        if (finding.lostTarget() || finding.stage() == MountFinding.Fault.GONE) {
            placement.stage().doubt();
        }
        String what = finding.message() != null
                ? finding.message()
                : finding.stage() == MountFinding.Fault.GONE
                        ? "Its staging mount has vanished."
                        : "Its mount is normal again.";
        state.note("Attachment " + attachment.name() + ": " + what, attachment.node(), null, now);
    }
}
