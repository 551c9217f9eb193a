package berth.workflows.volume.plan;

import static java.util.Objects.requireNonNull;

import berth.model.csi.Code;
import berth.model.csi.CsiRpc;
import berth.model.id.ExternalVolumeId;
import berth.model.id.NodeId;
import berth.model.problem.Problem;
import berth.model.spec.VolumeSpec;
import berth.workflows.activity.Step;
import berth.workflows.effect.Effect;
import berth.workflows.effect.Fact;
import berth.workflows.effect.LateCalls;
import berth.workflows.effect.RetryState;
import berth.workflows.effect.RunningStep;
import berth.workflows.ledger.Holding;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.Call;
import berth.workflows.step.Callee;
import berth.workflows.step.Reply;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.step.VolumeOnNode;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodeInputs;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.StorageState;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step that a volume owes or is running. {@code placement} is absent for a step on the volume itself. */
public record Task(
        StepRule<?, ?> rule,
        VolumeState state,
        @Nullable NodePlacement placement,
        @Nullable Attachment attachment) {
    public StepKind kind() {
        return rule.activity().kind();
    }

    public @Nullable NodeId node() {
        return placement == null ? null : placement.node();
    }

    public Callee callee() {
        return Callee.of(kind().side(), state.plugin(), node(), state.home());
    }

    /** The effect of each of its calls, in their order. */
    public List<Effect> effects() {
        return rule.effects().apply(this);
    }

    /** Present if its last round failed. */
    public @Nullable RetryState retry() {
        return effects().stream()
                .map(effect -> effect.retry(kind().undoes()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Its effects turn MAYBE before its calls are scheduled, so that a call that is lost is still undone. */
    public Step start(Instant now) {
        SendWindow window = windowAt(now);
        if (isOnNode()) {
            state.marks().keep(onNode().node(), new NodeInputs(state).known(onNode().node()));
            state.marks().scheduled(onNode().node(), now);
        }
        Step step = rule.step(this, window);
        effects().forEach(effect -> effect.begin(kind().undoes()));
        state.steps()
                .started(
                        placement,
                        new RunningStep(kind(), attachment == null ? null : attachment.uid(), now, window, null));
        return step;
    }

    public void succeeded(Step step, Reply reply, Instant now) {
        mark(running(), null);
        state.steps().ended(placement, running(), null, now);
        effects().forEach(this::confirm);
        rule.succeeded(this, step, reply, now);
        doubtIfRebooted(step);
    }

    public void failed(Step step, StepFailure failure, Instant now) {
        RunningStep running = running();
        mark(running, failure);
        state.steps().ended(placement, running, failure.error(), now);
        List<Effect> effects = effects();
        effects.subList(0, failure.finished()).forEach(this::confirm);
        for (int call = failure.finished(); call < effects.size(); call++) {
            effects.get(call).end(call < failure.touched());
        }
        // Of the steps on the volume itself, only these have an opposite that a late call could undo.
        boolean hasOpposite = placement != null || kind() == StepKind.CREATE || kind().side() == StepKind.Side.CLUSTER;
        if (failure.cause() == StepFailure.Cause.LOST && hasOpposite) {
            lateCalls().expect(kind().undoes(), running.quietAt());
        }
        if (failure.bootId() != null && placement != null) {
            state.booted(placement, failure.bootId(), now);
        }
        doubtIfRebooted(step);
        if (failure.cause() == StepFailure.Cause.ANSWERED
                && placement != null
                && failedCall(failure) == CsiRpc.NODE_UNSTAGE_VOLUME) {
            state.admittedOn(placement).forEach(Attachment::unstageRefused);
        }
        RetryTable.Action action = failure.action(kind());
        if (rule.failed(this, step, failure, now)
                || failure.blameless()
                || (action == RetryTable.Action.FAIL && rule.onRefusal().endRequest(this, failure, now))) {
            return;
        }
        boolean park = action == RetryTable.Action.PARK || failure.error().code() == Code.UNIMPLEMENTED;
        effects.get(failure.finished()).roundFailed(running, failure, park, now);
    }

    public LateCalls lateCalls() {
        return placement == null ? storage().late() : placement.late(kind().side());
    }

    CsiRpc failedCall(StepFailure failure) {
        return kind().rpcs().get(failure.finished());
    }

    Problem refusal(StepFailure failure) {
        return callee().refusal(
                        failure,
                        "volume " + state.id() + (state.externalId() == null ? "" : " (" + state.externalId() + ")"));
    }

    StorageState storage() {
        return state.storage();
    }

    VolumeSpec spec() {
        return state.spec();
    }

    ExternalVolumeId externalId() {
        return requireNonNull(state.externalId());
    }

    NodePlacement onNode() {
        return requireNonNull(placement);
    }

    Attachment forAttachment() {
        return requireNonNull(attachment);
    }

    VolumeOnNode site() {
        return new NodeInputs(state).site(onNode());
    }

    Holding holding() {
        return new NodeInputs(state).holding(onNode(), List.of(forAttachment()));
    }

    private boolean isOnNode() {
        return kind().side() == StepKind.Side.NODE;
    }

    /** Tells a freeze which request an undo serves: a detach, a drain or a fence. */
    private SendWindow windowAt(Instant now) {
        SendWindow window = state.context().windowAt(now, kind());
        if (placement == null || !kind().undoes()) {
            return window;
        }
        if (!isOnNode() && placement.fenced()) {
            // A detach does not make a fence from older records true.
            return window.asked(placement.info().orderedAt());
        }
        Stream<Attachment> served = attachment == null ? state.admittedOn(placement).stream() : Stream.of(attachment);
        SendWindow asked = window.asked(Stream.concat(
                        served.flatMap(each -> Stream.ofNullable(each.detachAskedAt())),
                        Stream.ofNullable(placement.info().orderedAt()))
                .max(Comparator.naturalOrder())
                .orElse(null));
        return isOnNode() ? asked : asked.afterReportOf(placement.node());
    }

    private void mark(RunningStep step, @Nullable StepFailure failure) {
        if (isOnNode() && (failure == null || failure.cause() == StepFailure.Cause.ANSWERED)) {
            state.marks().answered(onNode().node(), step.startedAt());
        } else if (isOnNode() && failure != null && !failure.mayHaveSent()) {
            state.marks().notSent(onNode().node(), step.startedAt());
        }
    }

    private RunningStep running() {
        return requireNonNull(placement == null ? storage().running() : placement.running());
    }

    private void confirm(Effect effect) {
        effect.set(kind().undoes() ? Fact.NO : Fact.YES);
    }

    /** The report of a reboot can overtake the answer to a call made before it. */
    private void doubtIfRebooted(Step step) {
        if (step.call() instanceof Call.NodePublish call
                && !onNode().bootId().equals(call.site().bootId())) {
            state.mountEffects(onNode()).forEach(Effect::doubt);
        }
    }
}
