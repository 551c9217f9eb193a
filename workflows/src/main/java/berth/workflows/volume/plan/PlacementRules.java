package berth.workflows.volume.plan;

import static java.util.Objects.requireNonNull;

import berth.model.csi.AccessMode;
import berth.model.csi.Capability;
import berth.model.csi.Feature;
import berth.workflows.entity.Phase;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.NodePlugin;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.WaitingFor;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.PlacementTerms;
import berth.workflows.volume.state.VolumeState;
import java.util.List;
import java.util.Optional;

/** Decides when enough is known of a node to make the first call there, and on what terms. */
public final class PlacementRules {
    private PlacementRules() {}

    /** "Not known yet" is never taken for "no". */
    public static Optional<Blocker> blocker(VolumeState state, NodePlacement placement) {
        NodePlugin plugin = placement.info().plugin();
        if (state.phase() != Phase.READY) {
            return Optional.of(new Blocker(WaitingFor.CREATION, "Volume " + state.id() + " is still being created."));
        }
        if (state.storage().mustGrow() && state.controller().growsOnlyOffline()) {
            return Optional.of(new Blocker(
                    WaitingFor.VOLUME,
                    "Volume " + state.id() + " is growing, which its driver can do only while it is detached."));
        }
        if (plugin == null || plugin.health().fingerprint() == null) {
            return Optional.of(awaitPlugin(state, placement, "has not answered yet"));
        }
        if (plugin.wantsController() && !state.controller().known()) {
            return Optional.of(ControllerInfo.awaited(state.plugin()));
        }
        if (plugin.identity() == null
                && (publishes(state, plugin) || plugin.has(Feature.VOLUME_ACCESSIBILITY_CONSTRAINTS))) {
            return Optional.of(awaitPlugin(state, placement, "has not answered NodeGetInfo yet"));
        }
        if (placement.maxVolumes() > 0 && !placement.hasSlot()) {
            return Optional.of(new Blocker(
                    WaitingFor.SLOT,
                    "Node %s takes at most %d volumes of plugin %s, and has no free slot."
                            .formatted(placement.node(), placement.maxVolumes(), state.plugin())));
        }
        return Optional.empty();
    }

    /** For a placement that has wanted attachments and no {@link #blocker}. */
    public static PlacementTerms terms(VolumeState state, NodePlacement placement) {
        NodePlugin plugin = requireNonNull(placement.info().plugin());
        List<Attachment> wanted = state.wantedOn(placement);
        Capability capability = wanted.get(0).spec().capability();
        AccessMode mode = capability.accessMode();
        boolean publishes = publishes(state, plugin);
        // Where writers share a node, one may join readers later.
        boolean readOnly = publishes
                && state.controller().has(Feature.PUBLISH_READONLY)
                && !mode.allowsManyWriters()
                && wanted.stream().allMatch(each -> each.spec().readOnly());
        return new PlacementTerms(
                publishes ? requireNonNull(plugin.identity()).csiNodeId() : null,
                placement.info().dataDir(),
                plugin.has(Feature.STAGE_UNSTAGE_VOLUME),
                new Capability(mode.knownTo(requireNonNull(plugin.health().fingerprint())), capability.accessType()),
                readOnly);
    }

    private static boolean publishes(VolumeState state, NodePlugin plugin) {
        return !plugin.nodeOnly() && state.controller().has(Feature.PUBLISH_UNPUBLISH_VOLUME);
    }

    private static Blocker awaitPlugin(VolumeState state, NodePlacement placement, String what) {
        String message = placement.info().plugin() == null
                ? "the node's worker was started without it"
                : placement.info().plugin().health().message();
        return new Blocker(
                WaitingFor.PLUGIN,
                "Plugin %s on node %s %s%s"
                        .formatted(state.plugin(), placement.node(), what, message == null ? "." : ": " + message));
    }
}
