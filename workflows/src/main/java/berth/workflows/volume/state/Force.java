package berth.workflows.volume.state;

import berth.model.id.NodeId;
import berth.model.problem.ProblemCode;
import berth.workflows.effect.Effect;
import berth.workflows.effect.RetryState;
import berth.workflows.step.MountStatus;
import berth.workflows.step.NodeTarget;
import berth.workflows.step.StepKind;
import berth.workflows.volume.request.DetachRequest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The operator's exit from an undo call that keeps failing. It never skips an unmount of something that is mounted. */
final class Force {
    private Force() {}

    /** Where to look before a force is accepted, if the node may still have something mounted. */
    static Optional<NodeTarget> inspection(VolumeState state, DetachRequest request) {
        return state.attachments.stream()
                .filter(each -> each.matches(request.name(), request.uid())
                        && each.admitted
                        && !state.laneOf(each).fenced())
                .filter(each -> each.target.needsUndo() || awaitsUnstage(state, each))
                .map(each -> new NodeTarget(each.spec.node(), state.site(state.laneOf(each)), each.name))
                .findFirst();
    }

    /** Throws {@link Refusal} unless the node has shown that what is next to be undone is not mounted. */
    static void requireUnmounted(VolumeState state, DetachRequest request, @Nullable MountStatus seen) {
        for (Attachment each : state.attachments) {
            if (!each.matches(request.name(), request.uid())
                    || !each.admitted
                    || state.laneOf(each).fenced()) {
                continue;
            }
            boolean target = each.target.needsUndo();
            if ((target || awaitsUnstage(state, each)) && (seen == null || (target ? seen.target() : seen.stage()))) {
                NodeId node = each.spec.node();
                throw ProblemCode.STILL_MOUNTED.refusal(
                        seen == null
                                ? "Volume %s may be mounted on node %s, whose worker does not answer. Start the worker, or if the host is off: berth node fence %s"
                                : "Volume %s is still mounted on node %s. Mend its plugin or unmount it there by hand, or if the host is cut off: berth node fence %s",
                        state.id,
                        node,
                        node);
            }
        }
    }

    /** Whether an owed or running undo step is one that the operator has given up on. */
    static boolean givesUp(VolumeState state, Task task) {
        RetryState trouble = task.trouble(state.storage);
        if (trouble == null || task.lane() == null || !task.kind().undoes()) {
            return false;
        }
        boolean forced = task.attachment() == null
                ? state.admittedOn(task.lane()).stream().anyMatch(each -> each.forced)
                : task.attachment().forced;
        return forced && (task.kind().side() == StepKind.Side.CONTROLLER || trouble.nothingMounted());
    }

    /** What the node has just shown outdates what its last failure said. */
    static void recordUnmounted(VolumeState state, Attachment attachment) {
        Effect next = attachment.target.needsUndo() ? attachment.target : state.laneOf(attachment).stage;
        RetryState trouble = next.trouble(true);
        if (trouble != null) {
            next.troubled(trouble.withNothingMounted());
        }
    }

    private static boolean awaitsUnstage(VolumeState state, Attachment attachment) {
        NodePlacement lane = state.laneOf(attachment);
        return lane.stage.needsUndo() && state.wantedOn(lane).stream().allMatch(attachment::equals);
    }
}
