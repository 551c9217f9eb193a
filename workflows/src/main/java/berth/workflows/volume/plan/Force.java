package berth.workflows.volume.plan;

import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.workflows.effect.RetryState;
import berth.workflows.entity.Change;
import berth.workflows.step.MountStatus;
import berth.workflows.step.StepKind;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operator's exit from an undo call that keeps failing. It never skips an unmount of something that is mounted. */
public final class Force {
    private Force() {}

    /** Those of a request's attachments that may still have something mounted on a node that is not fenced. */
    public static List<Attachment> possiblyMounted(VolumeState state, DetachRequest request) {
        return state.matching(request).stream()
                .filter(each -> each.admitted() && !state.placementOf(each).fenced())
                .filter(each -> each.target().needsUndo() || awaitsUnstage(state, each))
                .toList();
    }

    /** Throws {@link Refusal} unless the node has shown that what is next to be undone is not mounted. */
    public static void requireUnmounted(VolumeState state, DetachRequest request, @Nullable MountStatus seen) {
        for (Attachment each : possiblyMounted(state, request)) {
            if (seen != null && seen.workload() != null) {
                throw ProblemCode.STILL_MOUNTED.refusal(
                        "Volume %s is still in use on node %s: %s", state.id(), each.node(), seen.workload());
            }
            if (seen == null || (each.target().needsUndo() ? seen.target() : seen.stage())) {
                throw ProblemCode.STILL_MOUNTED.refusal(
                        seen == null
                                ? "Volume %s may be mounted on node %s, whose worker does not answer. Start the worker, or if the host is off: berth node fence %s"
                                : "Volume %s is still mounted on node %s. Mend its plugin or unmount it there by hand, or if the host is cut off: berth node fence %s",
                        state.id(),
                        each.node(),
                        each.node());
            }
        }
    }

    /** Whether an owed or running undo step is one that the operator has given up on. */
    public static boolean givesUp(Task task) {
        RetryState retry = task.retry();
        if (retry == null
                || retry.workload()
                || retry.held()
                || task.placement() == null
                || !task.kind().undoes()) {
            return false;
        }
        boolean forced = task.attachment() == null
                ? task.state().admittedOn(task.onNode()).stream().anyMatch(Attachment::forced)
                : task.forAttachment().forced();
        // A stray has no attachment that could be forced.
        forced |= task.state().rules().has(Change.FORCE_PAST_STRAYS)
                && task.storage().forced();
        return forced && (task.kind().side() == StepKind.Side.CONTROLLER || retry.nothingMounted());
    }

    private static boolean awaitsUnstage(VolumeState state, Attachment attachment) {
        NodePlacement placement = state.placementOf(attachment);
        return placement.stage().needsUndo()
                && state.wantedOn(placement).stream().allMatch(attachment::equals);
    }
}
