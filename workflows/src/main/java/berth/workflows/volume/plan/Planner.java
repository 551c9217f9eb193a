package berth.workflows.volume.plan;

import berth.model.csi.Feature;
import berth.workflows.effect.Effect;
import berth.workflows.effect.RetryState;
import berth.workflows.effect.RunningStep;
import berth.workflows.entity.Phase;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.WaitingFor;
import berth.workflows.step.StepKind;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks the next of the steps that the sequences owe, and says what holds the others back. It only reads the state. */
public class Planner {
    /** The first step that is owed and that nothing holds back. */
    public final Optional<Task> next(VolumeState state, Instant now) {
        return owed(state)
                .filter(task -> !busy(task) && blocker(task, now).isEmpty())
                .findFirst();
    }

    public final Stream<Task> owed(VolumeState state) {
        return Stream.concat(
                owedByVolume(state).stream(),
                state.placements().stream().flatMap(placement -> owedOn(state, placement).stream()));
    }

    public final Optional<Task> owedByVolume(VolumeState state) {
        return StorageSequence.owed(state);
    }

    public List<Task> owedOn(VolumeState state, NodePlacement placement) {
        return PublishSequence.owed(state, placement);
    }

    /** The step that is running on a node or, with no placement, on the volume itself. Empty if its kind is unknown. */
    public static Optional<Task> running(VolumeState state, @Nullable NodePlacement placement) {
        RunningStep step = placement == null ? state.storage().running() : placement.running();
        return step == null
                ? Optional.empty()
                : rule(step.kind())
                        .map(rule -> new Task(
                                rule,
                                state,
                                placement,
                                state.withUid(step.uid()).orElse(null)));
    }

    public static Optional<StepRule<?, ?>> rule(StepKind kind) {
        return Stream.concat(PublishSequence.STEPS.stream(), StorageSequence.STEPS.stream())
                .filter(rule -> rule.activity().kind() == kind)
                .findFirst();
    }

    /** What, besides another running step, keeps a step from starting. */
    public Optional<Blocker> blocker(Task task, Instant now) {
        RetryState retry = task.retry();
        return task.lateCalls()
                .opposing(task.kind().undoes(), now)
                .map(Blocker::lateCall)
                .or(() -> task.placement() == null
                        ? blockerOnVolume(task.state(), task.kind(), now)
                        : blockerOnNode(task).or(() -> PlacementRules.awaitedAfterReboot(task, now)))
                .or(() -> retry == null || retry.due(now)
                        ? Optional.empty()
                        : Optional.of(Blocker.retrying(task.callee(), retry)));
    }

    /** At most one call runs for each node, and one at the controller. */
    public final boolean busy(Task task) {
        if ((task.placement() == null ? task.storage().running() : task.onNode().running()) != null) {
            return true;
        }
        return task.kind().side() == StepKind.Side.CONTROLLER
                && task.state().runningSteps().anyMatch(step -> step.kind().side() == StepKind.Side.CONTROLLER);
    }

    /** False once a running step should be cancelled. An undo that has begun is left to finish. */
    public final boolean stillWants(Task task) {
        VolumeState state = task.state();
        if (task.placement() == null) {
            boolean givenUp = task.storage().forced()
                    && task.effects().stream().anyMatch(Effect::refused)
                    && task.retry() != null;
            return !givenUp && (task.kind() != StepKind.VALIDATE || state.phase() == Phase.CREATING);
        }
        if (blockerOnNode(task).isPresent()) {
            return false;
        }
        if (task.kind().undoes()) {
            return !Force.givesUp(task);
        }
        return task.attachment() == null
                ? !state.wantedOn(task.onNode()).isEmpty()
                : task.forAttachment().wanted();
    }

    private static Optional<Blocker> blockerOnNode(Task task) {
        if (task.onNode().fenced() && task.kind().side() == StepKind.Side.NODE) {
            return Optional.of(new Blocker(
                    WaitingFor.EARLIER_CALL,
                    "Node " + task.node() + " is fenced, and a call scheduled for it earlier has yet to end."));
        }
        Optional<String> conflict =
                task.attachment() != null && task.forAttachment().leaving()
                        ? Optional.empty()
                        : Conflicts.on(task.state(), task.onNode());
        if (conflict.isPresent()) {
            return conflict.map(why -> new Blocker(WaitingFor.OPERATOR, why));
        }
        return task.onNode().onFormerHost() && !task.onNode().fenced()
                ? Optional.of(new Blocker(WaitingFor.OPERATOR, PlacementRules.formerHost(task.onNode())))
                : Optional.empty();
    }

    private static Optional<Blocker> blockerOnVolume(VolumeState state, StepKind kind, Instant now) {
        if (kind.side() == StepKind.Side.CONTROLLER && !state.controller().known()) {
            return Optional.of(state.controller().awaited(state.plugin()));
        }
        if (kind == StepKind.DELETE && !state.controller().has(Feature.CREATE_DELETE_VOLUME)) {
            return Optional.of(
                    new Blocker(
                            WaitingFor.OPERATOR,
                            "Plugin " + state.plugin()
                                    + " lacks CREATE_DELETE_VOLUME. To forget the volume and keep its data, force its deletion (--force)."));
        }
        if (kind == StepKind.MODIFY) {
            return state.storage().otherModificationUntil(now).map(Blocker::lateCall);
        }
        boolean needsAllDetached = kind == StepKind.DELETE
                || (kind == StepKind.EXPAND && state.controller().growsOnlyOffline());
        return state.placements().stream()
                .filter(placement -> needsAllDetached && state.hasEffects(placement))
                .findFirst()
                .map(placement -> new Blocker(
                        WaitingFor.VOLUME,
                        kind.callName(0) + " waits for the volume to leave node " + placement.node() + "."));
    }
}
