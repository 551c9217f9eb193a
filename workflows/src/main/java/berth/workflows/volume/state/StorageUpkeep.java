package berth.workflows.volume.state;

import berth.model.csi.Capacity;
import berth.model.csi.Feature;
import berth.model.problem.Problem;
import berth.model.problem.Refusal;
import berth.model.text.Sizes;
import berth.workflows.effect.Fact;
import berth.workflows.entity.Phase;
import berth.workflows.info.ControllerInfo;
import berth.workflows.step.StepKind;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Moves the volume itself through its phases. */
final class StorageUpkeep {
    private final Volume volume;
    private final VolumeState state;
    private final StorageState storage;
    private final Instant now;

    StorageUpkeep(Volume volume, Instant now) {
        this.volume = volume;
        this.state = volume.state;
        this.storage = state.storage;
        this.now = now;
    }

    void settle() {
        if (storage.flight != null) {
            return;
        }
        if (storage.phase == Phase.CREATING) {
            settleCreation();
        }
        if (storage.phase == Phase.READY
                && storage.mustGrow()
                && state.controller().known()
                && !state.controller().has(Feature.EXPAND_VOLUME)) {
            grown(storage.spec.capacity(), 0, true);
        }
        if (storage.phase == Phase.DELETING && storage.forced) {
            giveUp();
        }
    }

    /** The last thing to happen, once the nodes have been told. */
    void endIfDone() {
        if (storage.phase == Phase.DELETING
                && storage.flight == null
                && state.lanes.isEmpty()
                && volume.planner.owedByVolume(state).isEmpty()) {
            storage.phase = Phase.DELETED;
            volume.note(storage.destroy ? "Destroyed" : "Forgotten", null, null, now);
        }
    }

    void beginDeletion() {
        storage.phase = Phase.DELETING;
        List.of(storage.validated, storage.growth, storage.modification).forEach(effect -> effect.troubled(null));
        state.attachments.forEach(each -> each.become(Attachment.Intent.RELEASED, now));
    }

    /** Undoes what a creation did. Data that may have been there before is never deleted. */
    void refuseCreation(Problem why) {
        if (storage.phase != Phase.CREATING) {
            return;
        }
        storage.destroy = !storage.registered() && storage.spec.name() == null;
        storage.refusal = why;
        if (!storage.destroy && storage.createUnanswered()) {
            storage.exists.set(Fact.NO);
            storage.refusal = new Problem(
                    why.code(),
                    why.detail() + " An earlier attempt went unanswered, so the driver may have a volume named "
                            + storage.spec.name() + ".");
        }
        volume.note("Refused: " + why.detail(), null, null, now);
        beginDeletion();
    }

    void grown(Capacity asked, long capacityBytes, boolean onNodesToo) {
        storage.confirmedCapacity = asked;
        storage.capacityBytes = Math.max(asked.min(), capacityBytes);
        if (onNodesToo) {
            storage.fileSystemLags = true;
            state.lanes.values().stream().filter(lane -> lane.placement != null).forEach(PlacementUpkeep::oweGrowth);
        }
        volume.note("Grown to " + Sizes.format(storage.capacityBytes), null, null, now);
    }

    private void settleCreation() {
        ControllerInfo controller = state.controller();
        try {
            if (!storage.exists.needsUndo()) {
                SpecChanges.requireCreatable(storage.spec, controller);
            }
        } catch (Refusal lacking) {
            refuseCreation(lacking.problem());
            return;
        }
        if (storage.registered() && controller.mode() == ControllerInfo.Mode.ABSENT) {
            storage.exists.set(Fact.YES);
        }
        if (storage.exists.done() && storage.reserved.done()) {
            storage.phase = Phase.READY;
            volume.note(storage.registered() ? "Registered" : "Created", null, null, now);
        }
    }

    private void giveUp() {
        Optional<Task> owed = volume.planner
                .owedByVolume(state)
                .filter(task -> task.kind() == StepKind.CREATE || task.kind() == StepKind.DELETE);
        if (owed.isPresent()
                && (owed.get().trouble(storage) != null || !state.controller().has(Feature.CREATE_DELETE_VOLUME))) {
            storage.exists.set(Fact.NO);
            storage.destroy = false;
            String left = storage.externalId == null
                    ? "a volume named " + state.createName()
                    : "volume " + storage.externalId;
            storage.warn("Forced past " + owed.get().kind().callName(0) + ": the driver may still have " + left + ".");
            volume.note("Gave up on " + owed.get().kind().callName(0), null, null, now);
        }
    }
}
