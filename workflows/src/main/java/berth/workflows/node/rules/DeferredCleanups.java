package berth.workflows.node.rules;

import static java.util.Objects.requireNonNull;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.model.text.Times;
import berth.workflows.effect.LateCalls;
import berth.workflows.effect.RetryState;
import berth.workflows.effect.RetryTrigger;
import berth.workflows.effect.RunningStep;
import berth.workflows.message.DeferredCleanup;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Observation;
import berth.workflows.progress.Progress;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.Callee;
import berth.workflows.step.SendWindow;
import berth.workflows.step.Step;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.step.TaskQueues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The undo calls that a fence skipped on one node. They are made one at a time, once its worker is back. */
final class DeferredCleanups {
    private final List<DeferredCleanup> owed = new ArrayList<>();
    private final LateCalls late = new LateCalls();
    private boolean due;
    private @Nullable RunningStep flight;
    /** The index in {@code owed} of the debt that the flight is for. */
    private int paying;

    void add(DeferredCleanup debt) {
        owed.add(debt);
    }

    void fallDue() {
        due = true;
    }

    void suspend() {
        due = false;
    }

    boolean running() {
        return flight != null;
    }

    boolean troubled() {
        return owed.stream().anyMatch(debt -> debt.trouble() != null);
    }

    /** Not while an unanswered unmount could still land on a new attachment. */
    boolean cleared(Instant now) {
        return owed.isEmpty() && late.any(now).isEmpty();
    }

    void wake(Instant now) {
        owed.replaceAll(
                debt -> debt.trouble() == null ? debt : debt.with(debt.trouble().woken(RetryTrigger.RENEWED, now)));
        flight = flight == null ? null : flight.woken(RetryTrigger.RENEWED);
    }

    Optional<Step> begin(NodeId node, Instant now) {
        // If the worker is away for one debt it is away for all, and one timer is enough.
        boolean workerAway = owed.stream()
                .map(DeferredCleanup::trouble)
                .anyMatch(trouble ->
                        trouble != null && trouble.cause() == StepFailure.Cause.NO_WORKER && !trouble.due(now));
        for (int i = 0; due && !workerAway && flight == null && i < owed.size(); i++) {
            RetryState trouble = owed.get(i).trouble();
            if (trouble == null || trouble.due(now)) {
                Step step = owed.get(i).nextStep(node, now);
                flight = new RunningStep(step.kind(), null, now, step.call().window(), null);
                paying = i;
                return Optional.of(step);
            }
        }
        return Optional.empty();
    }

    /** Returns the volume, if that was the last call owed for it. */
    Optional<VolumeId> paid() {
        flight = null;
        DeferredCleanup debt = owed.remove(paying);
        Optional<DeferredCleanup> rest = debt.remainder();
        rest.ifPresent(remainder -> owed.add(paying, remainder));
        return rest.isPresent() ? Optional.empty() : Optional.of(debt.site().volume());
    }

    void notCutOff(VolumeId volume) {
        owed.replaceAll(debt -> debt.site().volume().equals(volume) ? debt.notCutOff() : debt);
    }

    void failed(StepFailure failure, Instant now) {
        RunningStep ended = requireNonNull(flight);
        flight = null;
        if (failure.cause() == StepFailure.Cause.LOST) {
            late.expect(true, ended.window().quietAt(StepKind.Side.NODE));
        }
        if (!failure.blameless()) {
            DeferredCleanup debt = owed.get(paying);
            owed.set(
                    paying,
                    debt.with(ended.troubleAfter(
                            debt.trouble(), failure, failure.action(ended.kind()) == RetryTable.Action.PARK, now)));
        }
    }

    void recover(Instant endedAt) {
        if (flight != null) {
            late.expect(true, endedAt.plus(SendWindow.LENGTH).plus(SendWindow.CLOCK_SKEW));
            flight = null;
        }
    }

    Optional<Instant> nextWake(Instant now) {
        Stream<@Nullable Instant> retries = owed.stream()
                .map(debt -> debt.trouble() == null ? null : debt.trouble().retryAt());
        return Times.earliestAfter(now, Stream.concat(retries, late.any(now).stream()));
    }

    Progress progress(ClusterId cluster, NodeId node, Observation seen) {
        if (owed.isEmpty()) {
            return late.any(seen.now())
                    .map(Blocker::forLateCall)
                    .map(Progress::held)
                    .orElse(Progress.NONE);
        }
        DeferredCleanup debt = flight == null
                ? owed.stream()
                        .filter(each -> each.trouble() != null)
                        .findFirst()
                        .orElse(owed.get(0))
                : owed.get(paying);
        Callee callee = new Callee(StepKind.Side.NODE, debt.plugin(), node);
        return seen.on(TaskQueues.of(cluster, callee))
                .map(pending -> Progress.running(pending, callee, debt.trouble(), seen.now()))
                .orElseGet(() -> Progress.waiting(debt.nextKind(), callee, debt.trouble()))
                .prefaced(
                        "The fence stays until the mounts of volume "
                                + debt.site().volume() + " are cleaned up.",
                        null);
    }

    List<String> warnings(NodeId node) {
        return owed.stream()
                .filter(debt -> !debt.cutOff())
                .map(debt ->
                        "Nothing cut node %s off from volume %s: plugin %s is node-only, or its controller did not detach it. If the host is still running, it can still write."
                                .formatted(node, debt.site().volume(), debt.plugin()))
                .toList();
    }
}
