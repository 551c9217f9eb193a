package berth.workflows.volume.state;

import static java.util.Objects.requireNonNull;

import berth.model.csi.Capability;
import berth.model.id.ExternalVolumeId;
import berth.model.spec.VolumeSpec;
import berth.workflows.step.Call;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepKind;
import berth.workflows.step.VolumeOnNode;

/** Puts together the input of a step, from what the state has frozen. */
final class Calls {
    private Calls() {}

    static Call of(VolumeState state, Task task, SendWindow window) {
        return task.lane() == null ? onVolume(state, task.kind(), window) : onLane(state, task, task.lane(), window);
    }

    private static Call onVolume(VolumeState state, StepKind kind, SendWindow window) {
        VolumeSpec spec = state.spec();
        if (kind == StepKind.CREATE) {
            return new Call.Create(window, state.id, state.createName(), spec);
        }
        ExternalVolumeId externalId = requireNonNull(state.externalId());
        return switch (kind) {
            case RESERVE_ID, RELEASE_ID ->
                new Call.Reservation(window, state.cluster, spec.plugin(), externalId, state.id);
            case VALIDATE -> new Call.Validate(window, state.id, externalId, spec);
            case DELETE -> new Call.Delete(window, state.id, externalId, spec.mount(), spec.credentials());
            case EXPAND ->
                new Call.Expand(
                        window,
                        state.id,
                        externalId,
                        spec.capacity(),
                        capabilityInUse(state),
                        spec.mount(),
                        spec.credentials());
            case MODIFY -> new Call.Modify(window, state.id, externalId, spec.mutableParameters(), spec.credentials());
            default -> throw new IllegalArgumentException("needs a node: " + kind);
        };
    }

    private static Call onLane(VolumeState state, Task task, NodePlacement lane, SendWindow window) {
        VolumeSpec spec = state.spec();
        PlacementTerms placement = requireNonNull(lane.placement);
        VolumeOnNode site = state.site(lane);
        return switch (task.kind()) {
            case CONTROLLER_PUBLISH ->
                new Call.ControllerPublish(
                        window,
                        state.id,
                        site.externalId(),
                        requireNonNull(placement.csiNodeId()),
                        placement.controllerCapability(),
                        spec.mount(),
                        placement.readOnly(),
                        state.storage.context,
                        spec.credentials());
            case CONTROLLER_UNPUBLISH ->
                new Call.ControllerUnpublish(
                        window,
                        state.id,
                        site.externalId(),
                        requireNonNull(placement.csiNodeId()),
                        spec.mount(),
                        spec.credentials());
            case UNSTAGE -> new Call.NodeUnstage(window, site);
            default -> onTarget(state, task.kind(), lane, requireNonNull(task.attachment()), window);
        };
    }

    private static Call onTarget(
            VolumeState state, StepKind kind, NodePlacement lane, Attachment attachment, SendWindow window) {
        VolumeOnNode site = state.site(lane);
        Capability capability = attachment.spec.capability();
        return switch (kind) {
            case STAGE_AND_PUBLISH, PUBLISH ->
                new Call.NodePublish(
                        window,
                        site,
                        attachment.name,
                        capability,
                        attachment.spec.readOnly(),
                        state.storage.context,
                        lane.publishContext);
            case NODE_EXPAND ->
                new Call.NodeExpand(window, site, attachment.name, state.storage.confirmedCapacity, capability);
            case UNPUBLISH, UNPUBLISH_AND_UNSTAGE -> new Call.NodeUnpublish(window, site, attachment.name);
            default -> throw new IllegalArgumentException("not for a target: " + kind);
        };
    }

    private static Capability capabilityInUse(VolumeState state) {
        return state.attachments.stream()
                .filter(each -> each.admitted)
                .map(each -> each.spec.capability())
                .findFirst()
                .orElse(state.spec().capabilities().get(0));
    }
}
