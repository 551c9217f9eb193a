package berth.workflows.volume.state;

import static java.util.Objects.requireNonNull;

import berth.model.Ordered;
import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.model.csi.CsiRpc;
import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.model.report.TimelineEntry;
import berth.model.spec.VolumeSpec;
import berth.workflows.effect.Effect;
import berth.workflows.effect.Fact;
import berth.workflows.effect.RunningStep;
import berth.workflows.entity.Phase;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.Step;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the end of a step into facts. */
final class Outcomes {
    private final Volume volume;
    private final VolumeState state;
    private final StorageState storage;
    private final Task task;
    private final RunningStep flight;
    private final Step step;
    private final Instant now;

    /** Ends the flight of {@code step}. */
    Outcomes(Volume volume, Step step, Instant now) {
        this.volume = volume;
        this.state = volume.state;
        this.storage = state.storage;
        this.step = step;
        this.now = now;
        NodePlacement lane = step.node() == null ? null : state.lanes.get(step.node());
        this.task = state.running(lane).orElseThrow();
        this.flight = requireNonNull(lane == null ? storage.flight : lane.flight);
        if (lane == null) {
            storage.flight = null;
        } else {
            lane.flight = null;
            lane.controllerCalledAt = step.kind().side() == StepKind.Side.CONTROLLER ? now : lane.controllerCalledAt;
        }
    }

    void succeeded(Reply reply) {
        record(null);
        task.effects(storage).forEach(this::confirm);
        if (task.lane() == null) {
            succeededOnVolume(reply);
        } else {
            succeededOnLane(task.lane(), reply);
        }
    }

    void failed(StepFailure failure) {
        record(failure.error());
        List<Effect> effects = task.effects(storage);
        effects.subList(0, failure.finished()).forEach(this::confirm);
        for (int call = failure.finished(); call < effects.size(); call++) {
            effects.get(call).end(call < failure.touched());
        }
        NodePlacement lane = task.lane();
        if (failure.cause() == StepFailure.Cause.LOST) {
            expectLateCall();
        }
        if (lane != null && failure.bootId() != null) {
            volume.news(now).booted(lane, failure.bootId());
        }
        doubtIfRebooted();
        if (lane != null
                && failure.cause() == StepFailure.Cause.ANSWERED
                && step.kind().rpcs().get(failure.finished()) == CsiRpc.NODE_UNSTAGE_VOLUME) {
            // Some drivers count publishes, and unstage only after an unpublish for each, a restore included.
            state.admittedOn(lane).stream()
                    .filter(each -> each.restored && each.leaving())
                    .forEach(each -> each.target.set(Fact.MAYBE));
        }
        RetryTable.Action action = failure.action(step.kind());
        if (failure.blameless() || (action == RetryTable.Action.FAIL && endsInRefusal(failure))) {
            return;
        }
        boolean mustNotResend =
                action == RetryTable.Action.PARK || failure.error().code() == Code.UNIMPLEMENTED;
        flight.blame(effects.get(failure.finished()), failure, mustNotResend, now);
    }

    private void record(@Nullable CallError error) {
        volume.timeline.add(new TimelineEntry(
                flight.startedAt(),
                error == null ? step.kind().activityType() : error.rpc(),
                step.node(),
                Duration.between(flight.startedAt(), now).toMillis(),
                error,
                null));
    }

    private void confirm(Effect effect) {
        effect.set(step.kind().undoes() ? Fact.NO : Fact.YES);
    }

    private void expectLateCall() {
        StepKind kind = step.kind();
        Instant quietAt = flight.window().quietAt(kind.side());
        if (task.lane() != null) {
            task.lane().late(kind.side()).expect(kind.undoes(), quietAt);
        } else if (kind == StepKind.CREATE || kind.side() == StepKind.Side.CLUSTER) {
            storage.late.expect(kind.undoes(), quietAt);
        }
    }

    /** News of a reboot can overtake the answer to a call made before it. */
    private void doubtIfRebooted() {
        NodePlacement lane = task.lane();
        if (lane != null
                && step.call() instanceof Call.NodePublish call
                && !lane.bootId.equals(call.site().bootId())) {
            state.mountEffects(lane).forEach(Effect::doubt);
        }
    }

    private void succeededOnLane(NodePlacement lane, Reply reply) {
        if (reply instanceof Reply.Published published) {
            lane.publishContext = Ordered.copy(published.publishContext());
        } else if (reply instanceof Reply.Mounted mounted) {
            Attachment attachment = requireNonNull(task.attachment());
            attachment.path = mounted.path();
            attachment.restored = attachment.everReady;
            doubtIfRebooted();
        } else if (step.call() instanceof Call.NodeExpand call && reply instanceof Reply.Expanded expanded) {
            storage.capacityBytes = Math.max(storage.capacityBytes, expanded.capacityBytes());
            // The volume may have grown again while this call was out.
            boolean current = call.capacity().equals(storage.confirmedCapacity);
            lane.growth = current ? null : new Effect();
            storage.fileSystemLags &= !current;
        }
    }

    private void succeededOnVolume(Reply reply) {
        if (reply instanceof Reply.Created created) {
            storage.externalId = created.externalId();
            storage.capacityBytes = created.capacityBytes();
            storage.context = Ordered.copy(created.context());
            storage.topology = List.copyOf(created.topology());
        } else if (reply instanceof Reply.Verdict verdict) {
            judged(verdict);
        } else if (step.call() instanceof Call.Expand call && reply instanceof Reply.Expanded expanded) {
            new StorageUpkeep(volume, now)
                    .grown(call.capacity(), expanded.capacityBytes(), expanded.nodeExpansionRequired());
        } else if (step.call() instanceof Call.Modify call) {
            storage.confirmedMutable = call.mutableParameters();
        }
    }

    private void judged(Reply.Verdict verdict) {
        if (verdict.warning() != null) {
            storage.warn(verdict.warning());
        }
        if (verdict.refusal() == null) {
            if (step.kind() == StepKind.VALIDATE && storage.phase == Phase.CREATING) {
                storage.exists.set(Fact.YES);
            }
            return;
        }
        if (step.kind() == StepKind.RESERVE_ID) {
            storage.reserved.set(Fact.NO);
            // It is another record's, whatever this one was told to do with it.
            storage.exists.set(Fact.NO);
        }
        new StorageUpkeep(volume, now).refuseCreation(verdict.refusal());
    }

    /** Ends the request that the step served. False if the step is still owed, and must be requeued instead. */
    private boolean endsInRefusal(StepFailure failure) {
        Problem problem = refusalOf(failure);
        VolumeSpec spec = storage.spec;
        switch (step.kind()) {
            case VALIDATE -> new StorageUpkeep(volume, now).refuseCreation(problem);
            case CREATE -> {
                if (failure.cause() == StepFailure.Cause.ANSWERED
                        && RetryTable.provesAbsence(
                                CsiRpc.CREATE_VOLUME, failure.error().code())) {
                    storage.exists.set(Fact.NO);
                }
                new StorageUpkeep(volume, now).refuseCreation(problem);
                return !storage.createUnanswered();
            }
            case EXPAND -> {
                storage.spec = spec.with(
                        spec.mutableParameters(), spec.mount(), storage.confirmedCapacity, spec.credentials());
                storage.growth.set(Fact.NO);
                storage.refuseChange(problem);
            }
            case MODIFY -> {
                storage.spec = spec.with(storage.confirmedMutable, spec.mount(), spec.capacity(), spec.credentials());
                storage.modification.set(Fact.NO);
                storage.refuseChange(problem);
            }
            case NODE_EXPAND -> refuseNodeGrowth(requireNonNull(task.lane()), problem, failure.error());
            default -> {
                return abandonAttachments(requireNonNull(task.lane()), problem, failure);
            }
        }
        return true;
    }

    /** A refused restore is retried: rolling it back would pull a disk from a workload. */
    private boolean abandonAttachments(NodePlacement lane, Problem problem, StepFailure failure) {
        Attachment own = task.attachment();
        boolean onlyItsTarget = own != null && step.kind().rpcs().get(failure.finished()) == CsiRpc.NODE_PUBLISH_VOLUME;
        List<Attachment> affected = state.wantedOn(lane).stream()
                .filter(each -> !onlyItsTarget || each.equals(own))
                .toList();
        affected.stream()
                .filter(each -> !each.everReady)
                .forEach(each -> volume.abandon(each, problem.detail(), failure.error(), now));
        return affected.stream().noneMatch(each -> each.everReady);
    }

    private void refuseNodeGrowth(NodePlacement lane, Problem problem, CallError error) {
        Attachment attachment = requireNonNull(task.attachment());
        lane.growth = null;
        if (attachment.wanted() && !attachment.everReady) {
            // Asking again at every attach would lock users out of their data.
            storage.fileSystemLags = false;
            storage.warn("The file system was not grown, and later attaches do without. " + problem.detail());
            volume.abandon(attachment, problem.detail(), error, now);
        } else {
            storage.refuseChange(new Problem(
                    problem.code(), problem.detail() + " The file system will be grown at the next attach."));
        }
    }

    private Problem refusalOf(StepFailure failure) {
        String subject = "volume " + state.id + (storage.externalId == null ? "" : " (" + storage.externalId + ")");
        return new Problem(ProblemCode.DRIVER_REFUSED, state.callee(task).refusal(failure, subject));
    }
}
