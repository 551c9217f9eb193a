package berth.workflows.node.rules;

import berth.workflows.activity.ActivityLink;
import berth.workflows.activity.FenceActivities;
import berth.workflows.activity.Step;
import berth.workflows.effect.RetryState;
import berth.workflows.effect.RetryTrigger;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.step.Call;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A step that a node owes at the cluster worker, and retries until it succeeds. */
final class NodeChore {
    static final ActivityLink<?, Call.AboutNode, ?> FENCE_COMMAND =
            new ActivityLink<>(StepKind.FENCE_COMMAND, FenceActivities.class, fencing -> fencing::runFenceCommand);
    static final ActivityLink<?, Call.AboutNode, ?> FIND_CLAIMS =
            ActivityLink.inCluster(StepKind.FIND_CLAIMS, cluster -> cluster::findClaims);

    /** The worker gives the step its own, shorter deadline, and heartbeats show whether it lives. */
    private static final Duration LONGEST = Duration.ofHours(24);

    private boolean owed;
    private boolean running;
    private @Nullable RetryState retry;

    boolean owed() {
        return owed;
    }

    @Nullable
    RetryState retry() {
        return retry;
    }

    void owe(boolean isOwed) {
        owed = isOwed;
        retry = isOwed ? retry : null;
    }

    Optional<Step> begin(
            ActivityLink<?, Call.AboutNode, ?> activity, NodeState node, @Nullable Instant askedAt, Instant now) {
        if (!owed || running || (retry != null && !retry.due(now))) {
            return Optional.empty();
        }
        running = true;
        return Optional.of(activity.step(
                new Call.AboutNode(SendWindow.opening(now, LONGEST).asked(askedAt), node.cluster(), node.name()),
                null,
                node.name(),
                retry));
    }

    /** Returns whether it was still owed. */
    boolean succeeded() {
        boolean wasOwed = owed;
        running = false;
        owe(false);
        return wasOwed;
    }

    void failed(StepKind kind, StepFailure failure, Instant now) {
        running = false;
        if (owed && !failure.blameless()) {
            retry = RetryState.after(retry, kind, failure, false, now);
        }
    }

    void recover() {
        running = false;
    }

    void retryNow(Instant now) {
        retry = retry == null ? null : retry.triggered(RetryTrigger.RENEWED, now);
    }

    @Nullable
    Instant nextRetry() {
        return retry == null ? null : retry.retryAt();
    }

    /** {@code task} says what is awaited, as a sentence. */
    Progress progress(String task) {
        return retry == null
                ? Progress.blocked(new Blocker(WaitingFor.CONTROLLER, task))
                : new Progress(
                        retry.error().rpc(),
                        retry.attempts(),
                        WaitingFor.RETRY,
                        task + " The last attempt failed: " + retry.error().sentence(),
                        retry.error(),
                        retry.retryAt());
    }
}
