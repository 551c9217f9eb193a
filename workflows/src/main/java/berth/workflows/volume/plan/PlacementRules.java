package berth.workflows.volume.plan;

import static java.util.Objects.requireNonNull;

import berth.model.csi.AccessMode;
import berth.model.csi.Capability;
import berth.model.csi.Feature;
import berth.workflows.entity.Change;
import berth.workflows.entity.Phase;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.NodeInfo;
import berth.workflows.info.NodePlugin;
import berth.workflows.ledger.PlacementTerms;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.WaitingFor;
import berth.workflows.step.StepKind;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Decides when enough is known of a node to make the first call there, and on what terms. */
public final class PlacementRules {
    /** A worker reports within moments of taking a step. One that lost a clash over the node's name never does. */
    private static final Duration REPORT_WAIT = Duration.ofSeconds(15);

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
            return Optional.of(state.controller().awaited(state.plugin()));
        }
        if (plugin.identity() == null
                && (publishes(state, plugin) || plugin.has(Feature.VOLUME_ACCESSIBILITY_CONSTRAINTS))) {
            return Optional.of(awaitPlugin(state, placement, "has not answered NodeGetInfo yet"));
        }
        if (placement.info().idTakenBy() != null) {
            return placement.info().idConflict().map(why -> new Blocker(WaitingFor.OPERATOR, why));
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

    /**
     * The terms under a driver whose capabilities have changed since they were frozen. What is confirmed keeps its
     * terms, since it must be undone on them.
     */
    public static PlacementTerms termsToResend(VolumeState state, NodePlacement placement, PlacementTerms frozen) {
        PlacementTerms present = terms(state, placement);
        boolean gained = frozen.csiNodeId() == null && present.csiNodeId() != null;
        boolean served = state.controller().mode() == ControllerInfo.Mode.SERVED;
        boolean lost = present.csiNodeId() == null
                && !placement.controller().done()
                && (served || requireNonNull(placement.info().plugin()).nodeOnly());
        PlacementTerms atController = gained || lost ? present : frozen;
        return new PlacementTerms(
                atController.csiNodeId(),
                frozen.dataDir(),
                placement.stage().done() ? frozen.stages() : present.stages(),
                atController.controllerCapability(),
                atController.readOnly());
    }

    /** All that it takes to undo a controller's publish of which there is no record. */
    public static PlacementTerms strayTerms(VolumeState state, NodeInfo node) {
        return new PlacementTerms(
                node.csiNodeId().orElseThrow(),
                node.dataDir(),
                false,
                state.spec().capabilities().get(0),
                false);
    }

    /** Whether the controller is known to publish this volume to that node before a mount. */
    public static boolean publishesTo(VolumeState state, NodeInfo node) {
        return node.csiNodeId().isPresent() && publishes(state, requireNonNull(node.plugin()));
    }

    public static String formerHost(NodePlacement placement) {
        return "Another host now has the name of node %s, and the one that it replaced may still have this volume. Once that one is off: berth node fence %s --force"
                .formatted(placement.node(), placement.node());
    }

    /** After a reboot the node may be another machine, which only its report can tell. */
    static Optional<Blocker> awaitedAfterReboot(Task task, Instant now) {
        NodePlacement placement = task.onNode();
        if (!task.state().rules().has(Change.RESEND_EARLIER_STEPS) || placement.fenced()) {
            return Optional.empty();
        }
        Instant until =
                placement.bootedAt() == null ? now : placement.bootedAt().plus(REPORT_WAIT);
        if (!placement.bootId().equals(placement.info().bootId()) && now.isBefore(until)) {
            return Optional.of(new Blocker(
                    WaitingFor.NODE,
                    "Node " + placement.node() + " has rebooted, and its worker has yet to report.",
                    until));
        }
        if (task.kind() != StepKind.CONTROLLER_PUBLISH) {
            return Optional.empty();
        }
        return placement.info().csiNodeId().isEmpty()
                ? Optional.of(awaitPlugin(task.state(), placement, "has not answered NodeGetInfo yet"))
                : placement.info().idConflict().map(why -> new Blocker(WaitingFor.OPERATOR, why));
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
