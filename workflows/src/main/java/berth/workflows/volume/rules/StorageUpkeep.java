package berth.workflows.volume.rules;

import berth.model.csi.Feature;
import berth.model.problem.Refusal;
import berth.workflows.effect.Fact;
import berth.workflows.entity.Phase;
import berth.workflows.info.ControllerInfo;
import berth.workflows.message.Message;
import berth.workflows.step.Reply;
import berth.workflows.step.StepKind;
import berth.workflows.volume.plan.Planner;
import berth.workflows.volume.plan.Task;
import berth.workflows.volume.state.Growth;
import berth.workflows.volume.state.StorageState;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;

/** Moves the volume itself through its phases. */
final class StorageUpkeep {
    private final VolumeState state;
    private final StorageState storage;
    private final Planner planner;
    private final Instant now;

    StorageUpkeep(VolumeState state, Planner planner, Instant now) {
        this.state = state;
        this.storage = state.storage();
        this.planner = planner;
        this.now = now;
    }

    void settle() {
        if (storage.running() != null) {
            return;
        }
        if (storage.phase() == Phase.CREATING) {
            settleCreation();
        }
        if (!storage.needsSource()) {
            state.safeguards().takeSource().ifPresent(source -> state.send(new Message.CopyDone(source, state.uid())));
        }
        boolean nodesGrowItAlone =
                state.controller().known() && !state.controller().has(Feature.EXPAND_VOLUME);
        if (storage.phase() == Phase.READY && storage.mustGrow() && nodesGrowItAlone) {
            new Growth(state).grown(storage.spec().capacity(), new Reply.Expanded(0, true, null), now);
        }
        if (storage.phase() == Phase.DELETING && storage.forced()) {
            planner.owedByVolume(state).ifPresent(this::giveUpIfRefused);
        }
    }

    /** The last thing to happen, once the nodes have been told. */
    void endIfDone() {
        if (storage.phase() == Phase.DELETING
                && storage.running() == null
                && state.placements().isEmpty()
                && planner.owedByVolume(state).isEmpty()) {
            storage.deleted();
            state.note(storage.destroy() ? "Destroyed" : "Forgotten", null, null, now);
        }
    }

    private void settleCreation() {
        try {
            if (!storage.exists().needsUndo()) {
                SpecChanges.requireCreatable(storage.spec(), state.controller());
            }
        } catch (Refusal lacking) {
            state.refuseCreation(lacking.problem(), now);
            return;
        }
        if (storage.registered() && state.controller().mode() == ControllerInfo.Mode.ABSENT) {
            storage.exists().set(Fact.YES);
        }
        if (storage.registered() && !state.context().plugin().validate()) {
            storage.validated().forgetFailures();
            storage.exists().set(Fact.YES);
        }
        if (storage.exists().done() && storage.reserved().done()) {
            storage.becameReady();
            state.note(storage.registered() ? "Registered" : "Created", null, null, now);
        }
    }

    private void giveUpIfRefused(Task owed) {
        boolean refused = (owed.retry() != null && !owed.retry().held())
                || !state.controller().has(Feature.CREATE_DELETE_VOLUME);
        if (refused && (owed.kind() == StepKind.CREATE || owed.kind() == StepKind.DELETE)) {
            String left = storage.externalId() == null
                    ? "a volume named " + state.createName()
                    : "volume " + storage.externalId();
            storage.giveUpOnData(
                    "Forced past " + owed.kind().callName(0) + ": the driver may still have " + left + ".");
            state.note("Gave up on " + owed.kind().callName(0), null, null, now);
        }
    }
}
