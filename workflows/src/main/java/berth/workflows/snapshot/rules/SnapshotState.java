package berth.workflows.snapshot.rules;

import static java.util.Objects.requireNonNull;

import berth.model.csi.CsiRpc;
import berth.model.csi.Feature;
import berth.model.id.ClusterId;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.VolumeId;
import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.secret.Credentials;
import berth.model.spec.PluginSettings;
import berth.model.text.Names;
import berth.workflows.activity.ActivityLink;
import berth.workflows.activity.Step;
import berth.workflows.effect.Effect;
import berth.workflows.effect.Fact;
import berth.workflows.effect.LateCalls;
import berth.workflows.effect.RetryState;
import berth.workflows.effect.RetryTrigger;
import berth.workflows.effect.RunningStep;
import berth.workflows.entity.Change;
import berth.workflows.entity.Dependants;
import berth.workflows.entity.Entity;
import berth.workflows.entity.EntityState;
import berth.workflows.entity.Phase;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.ControllerInfo;
import berth.workflows.ledger.SavedSnapshot;
import berth.workflows.message.Dependant;
import berth.workflows.message.Message;
import berth.workflows.message.RecentRequests;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Observation;
import berth.workflows.progress.WaitingFor;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.Call;
import berth.workflows.step.Callee;
import berth.workflows.step.Reply;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One snapshot: asked for until the driver calls it ready, and deleted even if its creation went unanswered. */
public final class SnapshotState extends EntityState implements Entity {
    private static final Duration SLOWEST_POLL = Duration.ofSeconds(30);
    private static final ActivityLink<?, Call.CreateSnapshot, ?> CREATE =
            ActivityLink.atController(StepKind.CREATE_SNAPSHOT, controller -> controller::createSnapshot);
    private static final ActivityLink<?, Call.DeleteSnapshot, ?> DELETE =
            ActivityLink.atController(StepKind.DELETE_SNAPSHOT, controller -> controller::deleteSnapshot);

    private final SnapshotRequest request;
    private Credentials credentials;

    @JsonProperty("surroundings")
    private ClusterContext context;

    private Phase phase = Phase.CREATING;
    private final Effect exists = new Effect();
    private final LateCalls late = new LateCalls();

    @JsonProperty("flight")
    private @Nullable RunningStep running;

    private Reply.@Nullable Snapshotted answer;
    private int polls;
    private @Nullable Instant pollAt;
    private @Nullable Problem refusal;
    private boolean forced;
    private boolean awaitingController;
    private boolean sourceReleased;
    private final Dependants dependants = new Dependants();
    private final RecentRequests deletions = new RecentRequests();
    private final RecentRequests puts = new RecentRequests();

    @JsonCreator
    public SnapshotState(@JsonProperty("request") SnapshotRequest request) {
        this.request = request;
        this.credentials = request.credentials();
        this.context = request.context();
    }

    public static SnapshotState askedFor(SnapshotRequest request) {
        SnapshotState state = new SnapshotState(request);
        if (request.existing() != null) {
            state.answer = request.existing();
            state.exists.set(Fact.YES);
            state.phase = Phase.READY;
            state.sourceReleased = true;
        }
        return state;
    }

    /** Empty unless it is ready. */
    public Optional<SavedSnapshot> saved() {
        return Optional.ofNullable(answer)
                .filter(made -> phase == Phase.READY)
                .map(made -> request.saved(made, credentials));
    }

    public static void checkCreate(SnapshotRequest request, Instant now) {
        request.stamp().requireFresh(now);
        request.context()
                .controller()
                .require(
                        Feature.CREATE_DELETE_SNAPSHOT,
                        request.plugin(),
                        request.registered() ? "restore a snapshot" : "take a snapshot");
    }

    /** Throws {@link Refusal} unless a PUT with these values repeats the one that made this snapshot. */
    public void checkRepeat(
            @Nullable VolumeId volume, Map<String, String> parameters, @Nullable ExternalSnapshotId registeredAs) {
        if (phase == Phase.DELETING || phase == Phase.DELETED) {
            throw ProblemCode.SNAPSHOT_CONFLICT.refusal(
                    "Snapshot %s is being deleted. Wait until it is gone.", request.name());
        }
        request.requireSame(volume, parameters, registeredAs);
    }

    /** For a PUT that follows this snapshot's deletion. */
    public void requireNotOvertaken(Stamp put) {
        deletions.requireLatest(put, "snapshot " + request.name());
    }

    public void checkDelete(Stamp stamp) {
        puts.requireLatest(stamp, "snapshot " + request.name());
        dependants.requireNone("snapshot " + request.name());
    }

    public void checkDependant(Dependant copy, Instant now) {
        dependants.checkAdd(copy, "Snapshot " + request.name(), phase, now);
    }

    public Dependants dependants() {
        return dependants;
    }

    /** Its CreateSnapshot may yet be sent, and would fail without its volume. */
    public boolean needsSource() {
        return owed() == StepKind.CREATE_SNAPSHOT;
    }

    public SnapshotRequest request() {
        return request;
    }

    public Credentials credentials() {
        return credentials;
    }

    public PluginSettings pluginSettings() {
        return context.plugin();
    }

    public Optional<Problem> refusal() {
        return Optional.ofNullable(refusal);
    }

    public void renewCredentials(Credentials fresh, Instant now) {
        credentials = fresh;
        retryNow(now);
    }

    public void askedFor(Stamp stamp) {
        puts.add(stamp);
    }

    /** The data of one that was registered stays, unless {@code destroy} is set. */
    public void askedToDelete(boolean force, Stamp stamp, boolean destroy) {
        if (request.registered() && !destroy && phase == Phase.READY) {
            exists.set(Fact.NO);
        }
        deletions.add(stamp);
        delete(force);
    }

    /** A DELETE whose sender found no snapshot, and was answered 200. This one was made in that moment. */
    public void deleteIfAllowed(Stamp stamp) {
        if (!puts.anyAfter(stamp) && dependants.all().isEmpty()) {
            askedToDelete(false, stamp, false);
        }
    }

    private void delete(boolean force) {
        phase = phase == Phase.DELETED ? phase : Phase.DELETING;
        forced |= force;
        changed();
    }

    public void controllerChanged(ControllerInfo info, Instant now) {
        ControllerInfo before = context.controller();
        awaitingController = false;
        context = context.with(info);
        retryNow(info.triggerSince(before), now);
    }

    public void retryNow(Instant now) {
        outbox().retryNow(now);
        awaitingController &= !rules().has(Change.AWAIT_CONTROLLER_AGAIN);
        retryNow(RetryTrigger.RENEWED, now);
    }

    public SnapshotView view(Observation seen) {
        return new SnapshotViews(this, seen).view();
    }

    @Override
    public void settle(Instant now) {
        ControllerInfo controller = context.controller();
        if (running != null) {
            return;
        }
        if (phase == Phase.CREATING
                && !isCut()
                && controller.known()
                && !controller.has(Feature.CREATE_DELETE_SNAPSHOT)) {
            refuse(new Problem(
                    ProblemCode.MISSING_CAPABILITY,
                    "Plugin " + request.plugin() + " lacks the capability CREATE_DELETE_SNAPSHOT."));
        }
        // CSI forbids deleting one member of a group by itself.
        boolean notOurs = answer != null && answer.inGroup();
        if (phase == Phase.DELETING && (!exists.needsUndo() || notOurs || (forced && exists.refused()))) {
            phase = Phase.DELETED;
            changed();
        } else if (!awaitingController && (!controller.known() || exists.failing())) {
            awaitingController = true;
            send(new Message.AwaitController(request.plugin(), controller.version()));
        }
        // Only an API that names itself has recorded the snapshot on its volume.
        if (!needsSource() && !sourceReleased && request.stamp().api() != null) {
            sourceReleased = true;
            send(new Message.CopyDone(WorkflowIds.volume(cluster(), request.subject()), request.uid()));
        }
    }

    @Override
    public boolean takeChanged() {
        boolean dependantsChanged = dependants.takeChanged();
        return super.takeChanged() || dependantsChanged;
    }

    @Override
    public Optional<Step> begin(Instant now) {
        StepKind kind = owed();
        if (kind == null || running != null || blocker(kind, now).isPresent()) {
            return Optional.empty();
        }
        SendWindow window = context.windowAt(now, kind);
        exists.begin(kind.undoes());
        running = new RunningStep(kind, null, now, window, null);
        changed();
        RetryState retry = retry(kind);
        if (kind.undoes()) {
            Call.DeleteSnapshot call = new Call.DeleteSnapshot(
                    window, request.subject(), requireNonNull(answer).snapshotId(), credentials);
            return Optional.of(DELETE.step(call, request.plugin(), null, retry).homedOn(request.home()));
        }
        String name = Names.forDriver(request.name().value(), request.uid());
        Call.CreateSnapshot call = new Call.CreateSnapshot(
                window, request.subject(), requireNonNull(request.source()), name, request.parameters(), credentials);
        return Optional.of(CREATE.step(call, request.plugin(), null, retry).homedOn(request.home()));
    }

    @Override
    public void succeeded(Step step, Reply reply, Instant now) {
        running = null;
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
        RunningStep ended = requireNonNull(running);
        running = null;
        exists.end(failure.touched() > 0);
        changed();
        if (failure.cause() == StepFailure.Cause.LOST) {
            late.expect(step.kind().undoes(), ended.quietAt());
        }
        RetryTable.Action action = failure.action(step.kind());
        if (action == RetryTable.Action.FAIL && !isCut()) {
            // A refusal may leave a snapshot behind. The create is sent once more, to find it or rule it out.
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
            refuse(callee().refusal(failure, "volume " + request.subject()));
        }
        if (!failure.blameless()) {
            exists.roundFailed(ended, failure, action == RetryTable.Action.PARK, now);
        }
    }

    @Override
    public void recover(Instant endedAt, Instant now) {
        if (running != null) {
            late.expect(
                    running.kind().undoes(),
                    context.windowAt(endedAt, running.kind()).quietAt(StepKind.Side.CONTROLLER));
            exists.end(true);
            running = null;
        }
        awaitingController = false;
    }

    @Override
    public Optional<Instant> nextWake(Instant now) {
        return Optional.ofNullable(owed()).flatMap(kind -> blocker(kind, now)).map(Blocker::until);
    }

    @Override
    public boolean ended() {
        return phase == Phase.DELETED;
    }

    @Override
    public Status status() {
        return Status.of(phase, exists.failing());
    }

    @Override
    public SnapshotState memo() {
        return this;
    }

    @Override
    public ClusterId cluster() {
        return request.cluster();
    }

    @Override
    public String details(Instant now) {
        return new SnapshotViews(this, Observation.at(now)).details();
    }

    Phase phase() {
        return phase;
    }

    Reply.@Nullable Snapshotted answer() {
        return answer;
    }

    @Nullable
    RetryState retry(StepKind kind) {
        return exists.retry(kind.undoes());
    }

    @Nullable
    StepKind owed() {
        return switch (phase) {
            case CREATING -> StepKind.CREATE_SNAPSHOT;
            case DELETING -> answer == null ? StepKind.CREATE_SNAPSHOT : StepKind.DELETE_SNAPSHOT;
            case READY, DELETED -> null;
        };
    }

    Optional<Blocker> blocker(StepKind kind, Instant now) {
        RetryState retry = retry(kind);
        if (!context.controller().known()) {
            return Optional.of(context.controller().awaited(request.plugin()));
        }
        if (retry != null && !retry.due(now)) {
            return Optional.of(Blocker.retrying(callee(), retry));
        }
        if (phase == Phase.CREATING && pollAt != null && pollAt.isAfter(now)) {
            return Optional.of(new Blocker(
                    WaitingFor.CREATION,
                    "Plugin " + request.plugin() + " has cut the snapshot, and does not call it ready to use yet.",
                    pollAt));
        }
        return late.opposing(kind.undoes(), now).map(Blocker::lateCall);
    }

    /** It may be the only copy of its moment, so only a request deletes it. */
    private boolean isCut() {
        return answer != null && rules().has(Change.KEEP_CUT_SNAPSHOTS);
    }

    private void refuse(Problem why) {
        if (phase == Phase.CREATING) {
            refusal = why;
            delete(false);
        }
    }

    private void retryNow(RetryTrigger trigger, Instant now) {
        exists.retryNow(trigger, now);
        running = running == null ? null : running.triggered(StepKind.Side.CONTROLLER, trigger);
        changed();
    }

    Callee callee() {
        return new Callee(StepKind.Side.CONTROLLER, request.plugin(), request.home());
    }
}
