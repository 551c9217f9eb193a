package berth.workflows.volume.state;

import static java.util.Objects.requireNonNull;

import berth.workflows.effect.Fact;
import berth.workflows.message.Message;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepKind;
import java.time.Instant;

/** Makes a memo safe to go on from. It may lag one step behind, and a call that was out may still land. */
final class Recovery {
    private final Volume volume;
    private final VolumeState state;
    private final SendWindow window;
    private final Instant now;

    Recovery(Volume volume, Instant endedAt, Instant now) {
        this.now = now;
        this.volume = volume;
        this.state = volume.state;
        this.window = state.surroundings.windowAt(endedAt);
    }

    void run() {
        StorageState storage = state.storage;
        state.running(null).ifPresent(task -> {
            task.effects(storage).forEach(effect -> effect.end(true));
            storage.late.expect(task.kind().undoes(), window.quietAt(task.kind().side()));
            storage.flight = null;
        });
        for (NodePlacement lane : state.lanes.values()) {
            state.running(lane).ifPresent(task -> doubt(lane, task));
            // Claiming afresh fetches the news that was missed.
            lane.claim = null;
            lane.idleSince = null;
            new ClaimUpkeep(volume, now).claim(lane);
        }
        state.awaitingController = false;
        state.attachments.stream()
                .filter(each -> each.spec.owner() != null)
                .forEach(each -> volume.send(new Message.RemindOwner(requireNonNull(each.spec.owner()), each.uid)));
    }

    private void doubt(NodePlacement lane, Task task) {
        StepKind kind = task.kind();
        PlacementTerms placement = requireNonNull(lane.placement);
        task.effects(state.storage).forEach(effect -> effect.end(true));
        lane.flight = null;
        lane.late(kind.side()).expect(kind.undoes(), window.quietAt(kind.side()));
        if (kind != StepKind.CONTROLLER_PUBLISH && kind != StepKind.UNPUBLISH_AND_UNSTAGE) {
            return;
        }
        // After these two, the next step may have begun with no word in the memo.
        StepKind.Side next = kind.side() == StepKind.Side.NODE ? StepKind.Side.CONTROLLER : StepKind.Side.NODE;
        boolean up = !state.wantedOn(lane).isEmpty();
        if (up) {
            state.wantedOn(lane).stream()
                    .filter(each -> !each.target.done())
                    .forEach(each -> each.target.set(Fact.MAYBE));
            lane.stage.set(placement.stages() && !lane.stage.done() ? Fact.MAYBE : lane.stage.fact());
        } else {
            lane.controller.doubt();
        }
        lane.late(next).expect(!up, window.quietAt(next));
        lane.late(kind.side()).expect(!up, window.quietAt(kind.side()));
    }
}
