package berth.workflows.volume.state;

import berth.model.csi.CallError;
import berth.model.id.NodeId;
import berth.model.report.TimelineEntry;
import berth.workflows.effect.RunningStep;
import berth.workflows.entity.Tracked;
import berth.workflows.step.StepKind;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Records the start and the end of a volume's steps, and decides which of them the memo must show. Throughout,
 * {@code placement} is absent for a step on the volume itself.
 */
public final class StepLog extends Tracked {
    private final VolumeState state;

    /** The node whose step has just succeeded. If its next step starts at once, neither is written to the memo. */
    private @Nullable NodeId betweenSteps;

    StepLog(VolumeState state) {
        this.state = state;
    }

    /** Whether the memo can still show this step when the next has started. */
    public static boolean mayHideNextStep(StepKind kind) {
        return kind == StepKind.CONTROLLER_PUBLISH || kind == StepKind.UNPUBLISH_AND_UNSTAGE;
    }

    public void started(@Nullable NodePlacement placement, RunningStep step) {
        run(placement, step);
        if (placement == null || !placement.node().equals(betweenSteps)) {
            changed();
        }
        betweenSteps = null;
    }

    /** {@code error} is absent if the step succeeded. */
    public void ended(@Nullable NodePlacement placement, RunningStep step, @Nullable CallError error, Instant now) {
        NodeId node = placement == null ? null : placement.node();
        // A write of the memo costs as much as a call, so a plain attach or detach skips the one between its steps.
        boolean plain =
                state.attachments().stream().filter(Attachment::admitted).count() == 1
                        && state.runningSteps().count() == 1
                        && !state.anyCallFailing();
        if (error == null && plain && mayHideNextStep(step.kind())) {
            betweenSteps = node;
        } else {
            changed();
        }
        run(placement, null);
        if (placement != null && step.kind().side() == StepKind.Side.CONTROLLER) {
            placement.controllerAnswered(now);
        }
        long tookMs = Duration.between(step.startedAt(), now).toMillis();
        state.record(new TimelineEntry(
                step.startedAt(), error == null ? step.kind().activityType() : error.rpc(), node, tookMs, error, null));
    }

    /** Nobody will hear how the running step ends. */
    public void lost(@Nullable NodePlacement placement) {
        run(placement, null);
        changed();
    }

    @Override
    public boolean takeChanged() {
        boolean hidden = betweenSteps != null;
        betweenSteps = null;
        return super.takeChanged() || hidden;
    }

    private void run(@Nullable NodePlacement placement, @Nullable RunningStep step) {
        if (placement == null) {
            state.storage().run(step);
        } else {
            placement.run(step);
        }
    }
}
