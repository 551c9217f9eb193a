package berth.workflows.node.rules;

import static java.util.Objects.requireNonNull;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.text.Times;
import berth.workflows.activity.ActivityLink;
import berth.workflows.activity.Step;
import berth.workflows.effect.LateCalls;
import berth.workflows.effect.RetryState;
import berth.workflows.effect.RetryTrigger;
import berth.workflows.effect.RunningStep;
import berth.workflows.message.DeferredCleanup;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Observation;
import berth.workflows.progress.Progress;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.Call;
import berth.workflows.step.Callee;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The undo calls that a fence skipped on one node. They are made one at a time, once its worker is back. */
final class DeferredCleanups {
    private static final ActivityLink<?, Call.NodeUnpublish, ?> UNPUBLISH =
            ActivityLink.onNode(StepKind.UNPUBLISH, node -> node::unpublish);
    private static final ActivityLink<?, Call.NodeUnstage, ?> UNSTAGE =
            ActivityLink.onNode(StepKind.UNSTAGE, node -> node::unstage);

    private final List<DeferredCleanup> owed = new ArrayList<>();
    private final LateCalls late = new LateCalls();
    private boolean due;

    @JsonProperty("flight")
    private @Nullable RunningStep current;

    /** The index in {@code owed} of the clean-up that the running step is for. */
    @JsonProperty("paying")
    private int currentIndex;

    void add(DeferredCleanup cleanup) {
        owed.add(cleanup);
    }

    void resume() {
        due = true;
    }

    void suspend() {
        due = false;
    }

    boolean running() {
        return current != null;
    }

    boolean failing() {
        return owed.stream().anyMatch(cleanup -> cleanup.retry() != null);
    }

    /** Not while an unanswered unmount could still land on a new attachment. */
    boolean cleared(Instant now) {
        return owed.isEmpty() && late.any(now).isEmpty();
    }

    void retryNow(Instant now) {
        owed.replaceAll(cleanup ->
                cleanup.retry() == null ? cleanup : cleanup.with(cleanup.retry().triggered(RetryTrigger.RENEWED, now)));
        current = current == null ? null : current.triggered(StepKind.Side.NODE, RetryTrigger.RENEWED);
    }

    Optional<Step> begin(NodeId node, @Nullable Instant askedAt, Instant now) {
        // If the worker is away for one cleanup it is away for all, and one timer is enough.
        boolean workerAway = owed.stream()
                .map(DeferredCleanup::retry)
                .anyMatch(retry -> retry != null && retry.cause() == StepFailure.Cause.NO_WORKER && !retry.due(now));
        for (int i = 0; due && !workerAway && current == null && i < owed.size(); i++) {
            RetryState retry = owed.get(i).retry();
            if (retry == null || retry.due(now)) {
                Step step = nextStep(owed.get(i), node, askedAt, now);
                current = new RunningStep(step.kind(), null, now, step.call().window(), null);
                currentIndex = i;
                return Optional.of(step);
            }
        }
        return Optional.empty();
    }

    /** Returns the volume, if that was the last call owed for it. */
    Optional<VolumeId> succeeded() {
        current = null;
        DeferredCleanup cleanup = owed.remove(currentIndex);
        Optional<DeferredCleanup> rest = cleanup.remainder();
        rest.ifPresent(remainder -> owed.add(currentIndex, remainder));
        return rest.isPresent() ? Optional.empty() : Optional.of(cleanup.site().volume());
    }

    /** A running call has its place in the list, which must not move. */
    void requireIdle(List<VolumeId> toDrop) {
        if (running() && !toDrop.isEmpty()) {
            throw ProblemCode.STALE_REQUEST.refusal("A clean-up is still running. Report again.");
        }
    }

    void drop(Predicate<VolumeId> done) {
        owed.removeIf(cleanup -> done.test(cleanup.site().volume()));
    }

    void notCutOff(VolumeId volume) {
        owed.replaceAll(cleanup -> cleanup.site().volume().equals(volume) ? cleanup.notCutOff() : cleanup);
    }

    void failed(StepFailure failure, Instant now) {
        RunningStep ended = requireNonNull(current);
        current = null;
        if (failure.cause() == StepFailure.Cause.LOST) {
            late.expect(true, ended.quietAt());
        }
        if (!failure.blameless()) {
            DeferredCleanup cleanup = owed.get(currentIndex);
            owed.set(
                    currentIndex,
                    cleanup.with(ended.retryAfter(
                            cleanup.retry(), failure, failure.action(ended.kind()) == RetryTable.Action.PARK, now)));
        }
    }

    void recover(Instant endedAt) {
        if (current != null) {
            late.expect(true, endedAt.plus(SendWindow.LENGTH).plus(SendWindow.CLOCK_SKEW));
            current = null;
        }
    }

    Optional<Instant> nextWake(Instant now) {
        Stream<@Nullable Instant> retries = owed.stream()
                .map(cleanup -> cleanup.retry() == null ? null : cleanup.retry().retryAt());
        return Times.earliestAfter(now, Stream.concat(retries, late.any(now).stream()));
    }

    Progress progress(ClusterId cluster, NodeId node, Observation seen) {
        if (owed.isEmpty()) {
            return late.any(seen.now())
                    .map(Blocker::lateCall)
                    .map(Progress::blocked)
                    .orElse(Progress.NONE);
        }
        DeferredCleanup cleanup = current == null
                ? owed.stream().filter(each -> each.retry() != null).findFirst().orElse(owed.get(0))
                : owed.get(currentIndex);
        Callee callee = new Callee(StepKind.Side.NODE, cleanup.plugin(), node);
        return seen.of(cluster, callee)
                .map(pending -> Progress.running(pending, callee, cleanup.retry(), seen.now()))
                .orElseGet(() -> Progress.waiting(
                        (cleanup.targets().isEmpty() ? UNSTAGE : UNPUBLISH).kind(), callee, cleanup.retry()))
                .prefaced(
                        "The fence stays until the mounts of volume "
                                + cleanup.site().volume() + " are cleaned up.",
                        null);
    }

    List<String> warnings(NodeId node) {
        return owed.stream()
                .filter(cleanup -> !cleanup.cutOff())
                .map(cleanup ->
                        "Nothing cut node %s off from volume %s: plugin %s is node-only, has detachFences off, or its controller did not detach it. If the host is still running, it can still write."
                                .formatted(node, cleanup.site().volume(), cleanup.plugin()))
                .toList();
    }

    private static Step nextStep(DeferredCleanup cleanup, NodeId node, @Nullable Instant askedAt, Instant now) {
        SendWindow window = SendWindow.opening(now, cleanup.rpcTimeout()).asked(askedAt);
        return cleanup.targets().isEmpty()
                ? UNSTAGE.step(
                        new Call.NodeUnstage(window, cleanup.site(), false), cleanup.plugin(), node, cleanup.retry())
                : UNPUBLISH.step(
                        new Call.NodeUnpublish(
                                window, cleanup.site(), cleanup.targets().get(0), false),
                        cleanup.plugin(),
                        node,
                        cleanup.retry());
    }
}
