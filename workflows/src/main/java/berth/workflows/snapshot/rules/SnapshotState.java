package berth.workflows.snapshot.rules;

import static java.util.Objects.requireNonNull;

import berth.model.csi.CsiRpc;
import berth.model.csi.Feature;
import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.model.secret.Credentials;
import berth.workflows.effect.Effect;
import berth.workflows.effect.Fact;
import berth.workflows.effect.LateCalls;
import berth.workflows.effect.RetryState;
import berth.workflows.effect.RetryTrigger;
import berth.workflows.effect.RunningStep;
import berth.workflows.entity.Entity;
import berth.workflows.entity.Phase;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.ControllerInfo;
import berth.workflows.message.Message;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Observation;
import berth.workflows.progress.WaitingFor;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.Call;
import berth.workflows.step.Callee;
import berth.workflows.step.Reply;
import berth.workflows.step.SendWindow;
import berth.workflows.step.Step;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.volume.state.VolumeState;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One snapshot: asked for until the driver calls it ready, and deleted even if its creation went unanswered. */
public final class SnapshotState extends Entity {
    private static final Duration SLOWEST_POLL = Duration.ofSeconds(30);

    private final SnapshotRequest request;
    private Credentials credentials;
    private ClusterContext surroundings;
    Phase phase = Phase.CREATING;
    final Effect exists = new Effect();
    private final LateCalls late = new LateCalls();
    private @Nullable RunningStep flight;
    Reply.@Nullable Snapshotted answer;
    private int polls;
    private @Nullable Instant pollAt;
    private @Nullable Problem refusal;
    private boolean forced;
    private boolean awaitingController;

    @JsonCreator
    public SnapshotState(@JsonProperty("request") SnapshotRequest request) {
        this.request = request;
        this.credentials = request.credentials();
        this.surroundings = request.surroundings();
    }

    public static void checkCreate(SnapshotRequest request, Instant now) {
        request.stamp().requireFresh(now);
        request.surroundings()
                .controller()
                .require(Feature.CREATE_DELETE_SNAPSHOT, request.plugin(), "take a snapshot");
    }

    /** Throws {@link Refusal} unless a PUT with these values repeats the one that made this snapshot. */
    public void checkRepeat(VolumeId volume, Map<String, String> parameters) {
        if (phase == Phase.DELETING || phase == Phase.DELETED) {
            throw ProblemCode.SNAPSHOT_CONFLICT.refusal(
                    "Snapshot %s is being deleted. Wait until it is gone.", request.name());
        }
        if (!volume.equals(request.volume()) || !parameters.equals(request.parameters())) {
            throw ProblemCode.SNAPSHOT_CONFLICT.refusal(
                    "Snapshot %s exists, of volume %s with its own parameters. Use another name, or delete it first.",
                    request.name(), request.volume());
        }
    }

    public SnapshotRequest request() {
        return request;
    }

    public Credentials credentials() {
        return credentials;
    }

    public Optional<Problem> refusal() {
        return Optional.ofNullable(refusal);
    }

    public void renewCredentials(Credentials fresh, Instant now) {
        credentials = fresh;
        retryNow(now);
    }

    public void delete(boolean force) {
        phase = phase == Phase.DELETED ? phase : Phase.DELETING;
        forced |= force;
        changed();
    }

    public void controllerChanged(ControllerInfo info, Instant now) {
        ControllerInfo before = surroundings.controller();
        awaitingController = false;
        surroundings = surroundings.with(info);
        wake(info.wakeSince(before), now);
    }

    public void retryNow(Instant now) {
        wake(RetryTrigger.RENEWED, now);
    }

    public SnapshotView view(Observation seen) {
        return new SnapshotViews(this, seen).view();
    }

    @Override
    public void settle(Instant now) {
        ControllerInfo controller = surroundings.controller();
        if (flight != null) {
            return;
        }
        if (phase == Phase.CREATING && controller.known() && !controller.has(Feature.CREATE_DELETE_SNAPSHOT)) {
            refuse(new Problem(
                    ProblemCode.MISSING_CAPABILITY,
                    "Plugin " + request.plugin() + " lacks the capability CREATE_DELETE_SNAPSHOT."));
        }
        // CSI forbids deleting one member of a group by itself.
        boolean notOurs = answer != null && answer.inGroup();
        if (phase == Phase.DELETING && (!exists.needsUndo() || notOurs || (forced && exists.trouble() != null))) {
            phase = Phase.DELETED;
            changed();
        } else if (!awaitingController && (!controller.known() || exists.trouble() != null)) {
            awaitingController = true;
            send(new Message.AwaitController(request.plugin(), controller.version()));
        }
    }

    @Override
    public Optional<Step> begin(Instant now) {
        StepKind kind = owed();
        if (kind == null || flight != null || hold(kind, now).isPresent()) {
            return Optional.empty();
        }
        SendWindow window = surroundings.windowAt(now);
        exists.begin(kind.undoes());
        flight = new RunningStep(kind, null, now, window, null);
        changed();
        Call call = kind.undoes()
                ? new Call.DeleteSnapshot(
                        window, request.volume(), requireNonNull(answer).snapshotId(), credentials)
                : new Call.CreateSnapshot(
                        window,
                        request.volume(),
                        request.source(),
                        VolumeState.generatedName(request.name(), request.uid()),
                        request.parameters(),
                        credentials);
        return Optional.of(new Step(
                kind,
                request.plugin(),
                null,
                exists.trouble() == null ? 1 : requireNonNull(exists.trouble()).rounds() + 1,
                call));
    }

    @Override
    public void succeeded(Step step, Reply reply, Instant now) {
        flight = null;
        exists.set(step.kind().undoes() ? Fact.NO : Fact.YES);
        if (reply instanceof Reply.Snapshotted made) {
            answer = made;
            Duration wait = RetryTable.backoff(++polls).dividedBy(4);
            pollAt = now.plus(wait.compareTo(SLOWEST_POLL) < 0 ? wait : SLOWEST_POLL);
            phase = phase == Phase.CREATING && made.ready() ? Phase.READY : phase;
        }
        changed();
    }

    @Override
    public void failed(Step step, StepFailure failure, Instant now) {
        RunningStep ended = requireNonNull(flight);
        flight = null;
        exists.end(failure.touched() > 0);
        changed();
        if (failure.cause() == StepFailure.Cause.LOST) {
            late.expect(step.kind().undoes(), ended.window().quietAt(StepKind.Side.CONTROLLER));
        }
        RetryTable.Action action = failure.action(step.kind());
        if (action == RetryTable.Action.FAIL) {
            // A refusal that may have left something is followed by one replay, which finds it or shows that it is not
            // there.
            boolean conclusive = phase == Phase.DELETING
                    || !RetryTable.rule(CsiRpc.CREATE_SNAPSHOT, failure.error().code())
                            .mayHaveActed();
            if (answer == null
                    && conclusive
                    && failure.cause() == StepFailure.Cause.ANSWERED
                    && RetryTable.provesAbsence(
                            CsiRpc.CREATE_SNAPSHOT, failure.error().code())) {
                exists.set(Fact.NO);
            }
            refuse(new Problem(ProblemCode.DRIVER_REFUSED, callee().refusal(failure, "volume " + request.volume())));
        }
        if (!failure.blameless()) {
            ended.blame(exists, failure, action == RetryTable.Action.PARK, now);
        }
    }

    @Override
    public void recover(Instant endedAt, Instant now) {
        if (flight != null) {
            late.expect(flight.kind().undoes(), surroundings.windowAt(endedAt).quietAt(StepKind.Side.CONTROLLER));
            exists.end(true);
            flight = null;
        }
        awaitingController = false;
    }

    @Override
    public Optional<Instant> nextWake(Instant now) {
        return Optional.ofNullable(owed()).flatMap(kind -> hold(kind, now)).map(Blocker::until);
    }

    @Override
    public boolean ended() {
        return phase == Phase.DELETED;
    }

    @Override
    public Status status() {
        return Status.of(phase, exists.trouble() != null);
    }

    @Override
    public ClusterId cluster() {
        return request.cluster();
    }

    @Override
    public String details(Instant now) {
        return new SnapshotViews(this, Observation.at(now)).details();
    }

    @Nullable
    StepKind owed() {
        return switch (phase) {
            case CREATING -> StepKind.CREATE_SNAPSHOT;
            case DELETING -> answer == null ? StepKind.CREATE_SNAPSHOT : StepKind.DELETE_SNAPSHOT;
            case READY, DELETED -> null;
        };
    }

    Optional<Blocker> hold(StepKind kind, Instant now) {
        RetryState trouble = exists.trouble(kind.undoes());
        if (!surroundings.controller().known()) {
            return Optional.of(ControllerInfo.awaited(request.plugin()));
        }
        if (trouble != null && !trouble.due(now)) {
            return Optional.of(callee().holdFor(trouble));
        }
        if (phase == Phase.CREATING && pollAt != null && pollAt.isAfter(now)) {
            return Optional.of(new Blocker(
                    WaitingFor.CREATION,
                    "Plugin " + request.plugin() + " has cut the snapshot, and does not call it ready to use yet.",
                    pollAt));
        }
        return late.opposing(kind.undoes(), now).map(Blocker::forLateCall);
    }

    private void refuse(Problem why) {
        if (phase == Phase.CREATING) {
            refusal = why;
            delete(false);
        }
    }

    private void wake(RetryTrigger wake, Instant now) {
        exists.wake(wake, now);
        flight = flight == null ? null : flight.woken(wake);
        changed();
    }

    Callee callee() {
        return new Callee(StepKind.Side.CONTROLLER, request.plugin(), null);
    }
}
