package berth.workflows.volume.state;

import berth.model.csi.Capacity;
import berth.model.text.Sizes;
import berth.workflows.step.Reply;
import java.time.Instant;

/** Carries a volume's growth from its controller to its file systems. */
public record Growth(VolumeState state) {
    public void grown(Capacity asked, Reply.Expanded reply, Instant now) {
        StorageState storage = state.storage();
        storage.grown(asked, reply.capacityBytes(), reply.nodeExpansionRequired());
        if (reply.shortfall() != null) {
            storage.grownLess(reply.capacityBytes(), reply.shortfall());
        }
        if (reply.nodeExpansionRequired()) {
            growFileSystems();
        }
        state.note("Grown to " + Sizes.format(storage.capacityBytes()), null, null, now);
    }

    public void growFileSystems() {
        state.placements().stream()
                .filter(each -> state.storage().fileSystemLags() && each.terms() != null)
                .forEach(NodePlacement::oweGrowth);
    }
}
