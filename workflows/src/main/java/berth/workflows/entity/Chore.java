package berth.workflows.entity;

import berth.workflows.activity.Step;
import berth.workflows.effect.RetryState;
import berth.workflows.effect.RetryTrigger;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A step that an entity owes at the cluster worker, and retries until it succeeds. */
public final class Chore {
    /** The worker gives the step its own, shorter deadline, and heartbeats show whether it lives. */
    private static final Duration LONGEST = Duration.ofHours(24);

    private boolean owed;
    private boolean running;
    private @Nullable RetryState retry;

    public boolean owed() {
        return owed;
    }

    public boolean running() {
        return running;
    }

    public @Nullable RetryState retry() {
        return retry;
    }

    public void owe(boolean isOwed) {
        owed = isOwed;
        retry = isOwed ? retry : null;
    }

    public Optional<Step> begin(Instant now, BiFunction<SendWindow, @Nullable RetryState, Step> step) {
        if (!owed || running || (retry != null && !retry.due(now))) {
            return Optional.empty();
        }
        running = true;
        return Optional.of(step.apply(SendWindow.opening(now, LONGEST), retry));
    }

    /** Returns whether it was still owed. */
    public boolean succeeded() {
        boolean wasOwed = owed;
        running = false;
        owe(false);
        return wasOwed;
    }

    public void failed(StepKind kind, StepFailure failure, Instant now) {
        running = false;
        if (owed && !failure.blameless()) {
            retry = RetryState.after(retry, kind, failure, false, now);
        }
    }

    public void recover() {
        running = false;
    }

    public void retryNow(Instant now) {
        retry = retry == null ? null : retry.triggered(RetryTrigger.RENEWED, now);
    }

    public @Nullable Instant nextRetry() {
        return retry == null ? null : retry.retryAt();
    }

    /** {@code task} says what is awaited, as a sentence. */
    public Progress progress(String task) {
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
