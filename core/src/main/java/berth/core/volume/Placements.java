package berth.core.volume;

import static java.util.Objects.requireNonNull;

import berth.core.csi.AccessMode;
import berth.core.csi.Capability;
import berth.core.csi.Feature;
import berth.core.node.NodePlugin;
import berth.core.plugin.ControllerInfo;
import berth.core.step.Hold;
import berth.core.step.WaitingFor;
import berth.core.view.Phase;
import java.util.List;
import java.util.Optional;

/** Decides when enough is known of a node to make the first call there, and freezes it. */
final class Placements {
    private Placements() {}

    /** "Not known yet" is never taken for "no". */
    static Optional<Hold> hold(VolumeState state, Lane lane) {
        NodePlugin plugin = lane.info.plugin();
        if (state.phase() != Phase.READY) {
            return Optional.of(new Hold(WaitingFor.CREATION, "Volume " + state.id + " is still being created."));
        }
        if (state.storage.mustGrow() && Changes.growsOnlyOffline(state)) {
            return Optional.of(new Hold(
                    WaitingFor.VOLUME,
                    "Volume " + state.id + " is growing, which its driver can do only while it is detached."));
        }
        if (plugin == null || plugin.health().fingerprint() == null) {
            return Optional.of(awaitPlugin(state, lane, "has not answered yet"));
        }
        if (plugin.wantsController() && !state.controller().known()) {
            return Optional.of(ControllerInfo.awaited(state.plugin()));
        }
        if (plugin.identity() == null
                && (publishes(state, plugin) || plugin.has(Feature.VOLUME_ACCESSIBILITY_CONSTRAINTS))) {
            return Optional.of(awaitPlugin(state, lane, "has not answered NodeGetInfo yet"));
        }
        if (lane.maxVolumes() > 0 && !lane.hasSlot) {
            return Optional.of(new Hold(
                    WaitingFor.SLOT,
                    "Node %s takes at most %d volumes of plugin %s, and has no free slot."
                            .formatted(lane.node(), lane.maxVolumes(), state.plugin())));
        }
        return Optional.empty();
    }

    /** For a lane that has wanted attachments and no {@link #hold}. */
    static Placement freeze(VolumeState state, Lane lane) {
        NodePlugin plugin = requireNonNull(lane.info.plugin());
        List<Attachment> wanted = state.wantedOn(lane);
        Capability capability = wanted.get(0).spec.capability();
        AccessMode mode = capability.accessMode();
        boolean publishes = publishes(state, plugin);
        // Where writers share a node, one may join readers later.
        boolean readOnly = publishes
                && state.controller().has(Feature.PUBLISH_READONLY)
                && !mode.allowsManyWriters()
                && wanted.stream().allMatch(each -> each.spec.readOnly());
        return new Placement(
                publishes ? requireNonNull(plugin.identity()).csiNodeId() : null,
                lane.info.dataDir(),
                plugin.has(Feature.STAGE_UNSTAGE_VOLUME),
                new Capability(mode.knownTo(requireNonNull(plugin.health().fingerprint())), capability.accessType()),
                readOnly);
    }

    private static boolean publishes(VolumeState state, NodePlugin plugin) {
        return !plugin.nodeOnly() && state.controller().has(Feature.PUBLISH_UNPUBLISH_VOLUME);
    }

    private static Hold awaitPlugin(VolumeState state, Lane lane, String what) {
        String message = lane.info.plugin() == null
                ? "the node's worker was started without it"
                : lane.info.plugin().health().message();
        return new Hold(
                WaitingFor.PLUGIN,
                "Plugin %s on node %s %s%s"
                        .formatted(state.plugin(), lane.node(), what, message == null ? "." : ": " + message));
    }
}
