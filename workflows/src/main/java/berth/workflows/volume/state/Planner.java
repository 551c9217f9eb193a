package berth.workflows.volume.state;

import berth.model.csi.Feature;
import berth.workflows.effect.LateCalls;
import berth.workflows.effect.RetryState;
import berth.workflows.entity.Phase;
import berth.workflows.info.ControllerInfo;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.WaitingFor;
import berth.workflows.step.StepKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one rule behind attach, detach, rollback, clean-up and reboot. What is wanted and not known to be done is done;
 * what is unwanted and not known to be undone is undone, in reverse order. It only reads the state.
 */
class Planner {
    /** The first step that is owed and that nothing holds back. */
    final Optional<Task> next(VolumeState state, Instant now) {
        return owed(state)
                .filter(task -> !busy(state, task) && hold(state, task, now).isEmpty())
                .findFirst();
    }

    final Stream<Task> owed(VolumeState state) {
        return Stream.concat(
                owedByVolume(state).stream(),
                state.lanes.values().stream().flatMap(lane -> owedOn(state, lane).stream()));
    }

    final Optional<Task> owedByVolume(VolumeState state) {
        return Optional.ofNullable(
                        switch (state.storage.phase) {
                            case CREATING -> toCreate(state.storage);
                            case READY -> toChange(state.storage);
                            case DELETING -> toDelete(state.storage);
                            case DELETED -> null;
                        })
                .map(Task::of);
    }

    /** Undo steps come first. Several may be owed at once, so that one stuck target holds up no other. */
    List<Task> owedOn(VolumeState state, NodePlacement lane) {
        if (lane.placement == null) {
            return List.of();
        }
        List<Attachment> wanted = state.wantedOn(lane);
        List<Attachment> stillMounted = state.admittedOn(lane).stream()
                .filter(each -> (lane.rebuilding || !each.wanted()) && each.target.needsUndo())
                .toList();
        boolean lastOneOut = wanted.isEmpty() && stillMounted.size() == 1 && lane.stage.needsUndo();
        List<Task> tasks = new ArrayList<>();
        stillMounted.forEach(each ->
                tasks.add(new Task(lastOneOut ? StepKind.UNPUBLISH_AND_UNSTAGE : StepKind.UNPUBLISH, lane, each)));
        if (!wanted.isEmpty()) {
            tasks.addAll(toBringUp(lane, lane.placement, wanted));
        } else if (tasks.isEmpty() && lane.stage.needsUndo()) {
            tasks.add(new Task(StepKind.UNSTAGE, lane, null));
        } else if (tasks.isEmpty() && lane.controller.needsUndo()) {
            tasks.add(new Task(StepKind.CONTROLLER_UNPUBLISH, lane, null));
        }
        return tasks;
    }

    /** What, besides another running step, keeps a step from starting. */
    Optional<Blocker> hold(VolumeState state, Task task, Instant now) {
        StepKind kind = task.kind();
        NodePlacement lane = task.lane();
        LateCalls late = lane == null ? state.storage.late : lane.late(kind.side());
        RetryState trouble = task.trouble(state.storage);
        return late.opposing(kind.undoes(), now)
                .map(Blocker::forLateCall)
                .or(() -> lane == null ? holdOnVolume(state, kind) : holdOnLane(lane, kind))
                .or(() -> trouble == null || trouble.due(now)
                        ? Optional.empty()
                        : Optional.of(state.callee(task).holdFor(trouble)));
    }

    /** At most one call is out for each node, and one at the controller. */
    final boolean busy(VolumeState state, Task task) {
        if (state.running(task.lane()).isPresent()) {
            return true;
        }
        return task.kind().side() == StepKind.Side.CONTROLLER
                && state.flights().anyMatch(flight -> flight.kind().side() == StepKind.Side.CONTROLLER);
    }

    /** False once a running step should be cancelled. An undo that has begun is left to finish. */
    final boolean stillWants(VolumeState state, Task task) {
        NodePlacement lane = task.lane();
        if (lane == null) {
            boolean givenUp = state.storage.forced && task.trouble(state.storage) != null;
            return !givenUp && (task.kind() != StepKind.VALIDATE || state.storage.phase == Phase.CREATING);
        }
        if (lane.fenced() && task.kind().side() == StepKind.Side.NODE) {
            return false;
        }
        if (task.kind().undoes()) {
            return !Force.givesUp(state, task);
        }
        return task.attachment() == null
                ? !state.wantedOn(lane).isEmpty()
                : task.attachment().wanted();
    }

    private static List<Task> toBringUp(NodePlacement lane, PlacementTerms placement, List<Attachment> wanted) {
        if (placement.csiNodeId() != null && !lane.controller.done()) {
            return List.of(new Task(StepKind.CONTROLLER_PUBLISH, lane, null));
        }
        StepKind mount = placement.stages() && !lane.stage.done() ? StepKind.STAGE_AND_PUBLISH : StepKind.PUBLISH;
        Stream<Task> growth = wanted.stream()
                .filter(each -> lane.growth != null && each.target.done() && !each.spec.readOnly())
                .limit(1)
                .map(each -> new Task(StepKind.NODE_EXPAND, lane, each));
        return Stream.concat(
                        growth,
                        wanted.stream().filter(each -> !each.target.done()).map(each -> new Task(mount, lane, each)))
                .toList();
    }

    private static @Nullable StepKind toCreate(StorageState storage) {
        if (storage.externalId == null) {
            return StepKind.CREATE;
        }
        if (!storage.reserved.done()) {
            return StepKind.RESERVE_ID;
        }
        return storage.exists.done() ? null : StepKind.VALIDATE;
    }

    private static @Nullable StepKind toChange(StorageState storage) {
        if (storage.mustModify()) {
            return StepKind.MODIFY;
        }
        return storage.mustGrow() ? StepKind.EXPAND : null;
    }

    private static @Nullable StepKind toDelete(StorageState storage) {
        if (storage.createUnanswered()) {
            // Only the same create again can tell what the lost one made.
            return StepKind.CREATE;
        }
        if (storage.destroy && storage.exists.needsUndo()) {
            // A chosen name can lead to a volume that another record holds, which is not ours to delete.
            return storage.reserved.done() ? StepKind.DELETE : StepKind.RESERVE_ID;
        }
        return storage.reserved.needsUndo() ? StepKind.RELEASE_ID : null;
    }

    private static Optional<Blocker> holdOnLane(NodePlacement lane, StepKind kind) {
        if (lane.fenced() && kind.side() == StepKind.Side.NODE) {
            return Optional.of(new Blocker(
                    WaitingFor.EARLIER_CALL,
                    "Node " + lane.node() + " is fenced, and a call scheduled for it earlier has yet to end."));
        }
        return Optional.empty();
    }

    private static Optional<Blocker> holdOnVolume(VolumeState state, StepKind kind) {
        if (kind.side() == StepKind.Side.CONTROLLER && !state.controller().known()) {
            return Optional.of(ControllerInfo.awaited(state.plugin()));
        }
        if (kind == StepKind.DELETE && !state.controller().has(Feature.CREATE_DELETE_VOLUME)) {
            return Optional.of(
                    new Blocker(
                            WaitingFor.OPERATOR,
                            "Plugin " + state.plugin()
                                    + " lacks CREATE_DELETE_VOLUME. To forget the volume and keep its data, delete it with force."));
        }
        boolean needsAllDetached =
                kind == StepKind.DELETE || (kind == StepKind.EXPAND && SpecChanges.growsOnlyOffline(state));
        return state.lanes.values().stream()
                .filter(lane -> needsAllDetached && state.hasEffects(lane))
                .findFirst()
                .map(lane -> new Blocker(
                        WaitingFor.VOLUME,
                        kind.callName(0) + " waits for the volume to leave node " + lane.node() + "."));
    }
}
