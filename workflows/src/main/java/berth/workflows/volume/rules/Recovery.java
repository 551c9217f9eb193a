package berth.workflows.volume.rules;

import static java.util.Objects.requireNonNull;

import berth.model.id.OwnerName;
import berth.workflows.effect.Effect;
import berth.workflows.effect.Fact;
import berth.workflows.message.Message;
import berth.workflows.step.StepKind;
import berth.workflows.volume.plan.Planner;
import berth.workflows.volume.plan.Task;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.StepLog;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;
import java.util.List;

/** Makes a memo safe to go on from. It may lag one step behind, and a call that was running may still land. */
final class Recovery {
    private final VolumeState state;
    private final ClaimUpkeep claims;
    private final Instant endedAt;

    Recovery(VolumeState state, ClaimUpkeep claims, Instant endedAt) {
        this.state = state;
        this.claims = claims;
        this.endedAt = endedAt;
    }

    void run() {
        Planner.running(state, null).ifPresent(this::lose);
        for (NodePlacement placement : state.placements()) {
            Planner.running(state, placement).ifPresent(task -> {
                lose(task);
                if (StepLog.mayHideNextStep(task.kind())) {
                    loseNextStep(placement);
                }
            });
            // The node answers a new claim with whatever this volume has missed.
            placement.forgetClaim();
            claims.claim(placement);
        }
        state.stopAwaitingController();
        for (Attachment each : state.attachments()) {
            OwnerName owner = each.spec().owner();
            if (owner != null) {
                state.send(new Message.RemindOwner(owner, each.uid()));
            }
        }
    }

    private void lose(Task task) {
        task.effects().forEach(effect -> effect.end(true));
        task.lateCalls().expect(task.kind().undoes(), quietAt(task.kind()));
        state.steps().lost(task.placement());
    }

    private void loseNextStep(NodePlacement placement) {
        // The mark of a step that the memo does not show is not known either.
        state.marks().answered(placement.node(), endedAt);
        List<Attachment> wanted = state.wantedOn(placement);
        if (wanted.isEmpty()) {
            placement.controller().doubt();
        } else {
            wanted.stream()
                    .map(Attachment::target)
                    .filter(target -> !target.done())
                    .forEach(target -> target.set(Fact.MAYBE));
            Effect stage = placement.stage();
            stage.set(
                    stage.done()
                            ? Fact.YES
                            : stage.needsUndo()
                                            || requireNonNull(placement.terms()).stages()
                                    ? Fact.MAYBE
                                    : Fact.NO);
        }
        for (StepKind kind : wanted.isEmpty()
                ? List.of(StepKind.CONTROLLER_UNPUBLISH, StepKind.UNPUBLISH_AND_UNSTAGE)
                : List.of(StepKind.CONTROLLER_PUBLISH, StepKind.STAGE_AND_PUBLISH)) {
            placement.late(kind.side()).expect(kind.undoes(), quietAt(kind));
        }
    }

    private Instant quietAt(StepKind kind) {
        return state.context().windowAt(endedAt, kind).quietAt(kind.side());
    }
}
