package berth.workflows.volume.rules;

import static java.util.Objects.requireNonNullElse;

import berth.model.report.TimelineEntry;
import berth.model.secret.Sealed;
import berth.model.text.Times;
import berth.workflows.activity.Step;
import berth.workflows.entity.Entity;
import berth.workflows.entity.MemoLag;
import berth.workflows.entity.Phase;
import berth.workflows.message.FinishedAttachment;
import berth.workflows.message.Message;
import berth.workflows.message.RevertCall;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Observation;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.volume.plan.Planner;
import berth.workflows.volume.plan.Task;
import berth.workflows.volume.request.AdoptRequest;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.Timeline;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.view.VolumeDetails;
import berth.workflows.volume.view.VolumeViews;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.grpc.Status;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One volume and its attachments. Requests and events only record what is wanted and what is known; {@link Planner}
 * derives the calls.
 */
public final class Volume implements Entity {
    private final VolumeState state;
    private final Timeline timeline;
    private final Tombstones tombstones = new Tombstones();
    private final transient Planner planner;
    private transient Consumer<FinishedAttachment> observer = finished -> {};

    /** Goes on from a memo, with an empty timeline. */
    public Volume(VolumeState state, Planner planner) {
        this(state, new Timeline(), planner);
    }

    @JsonCreator
    private Volume(@JsonProperty("state") VolumeState state, @JsonProperty("timeline") @Nullable Timeline timeline) {
        this(state, requireNonNullElse(timeline, new Timeline()), new Planner());
    }

    private Volume(VolumeState state, Timeline timeline, Planner planner) {
        this.state = state;
        this.timeline = timeline;
        this.planner = planner;
        state.recordIn(timeline);
    }

    public static void checkCreate(DefineRequest request, Instant now) {
        request.stamp().requireFresh(now);
        Sealed.requireNoneMasked(request.spec().sealedValues());
        request.spec().requireHome(request.id(), request.context().plugin());
        SpecChanges.requireCreatable(request.namedSpec(), request.context().controller());
    }

    public static Volume create(DefineRequest request, Instant now) {
        VolumeState state = VolumeState.askedFor(request, now);
        state.askedBy(request.stamp());
        Volume volume = new Volume(state, new Planner());
        state.note(
                state.storage().registered() ? "Asked to register" : "Asked to create",
                null,
                request.stamp().by(),
                now);
        return volume;
    }

    /** From a backup or a host's ledger. No driver is asked. */
    public static Volume from(AdoptRequest request, Instant now) {
        VolumeState state = VolumeState.from(request.cluster(), request.volume().orElseThrow(), request.context());
        Volume volume = new Volume(state, new Planner());
        state.note(
                request.host() == null ? "Restored from a backup" : "Adopted from a host",
                null,
                request.stamp().by(),
                now);
        return volume;
    }

    /** {@code listener} hears of each attach and detach that ends. */
    public void reportTo(Consumer<FinishedAttachment> listener) {
        observer = listener;
    }

    /** What users and operators ask of it. */
    public VolumeRequests requests(Instant now) {
        return new VolumeRequests(state, tombstones, () -> settle(now), now);
    }

    /** What it hears of its nodes, its controller and its storage. */
    public VolumeEvents events(Instant now) {
        return new VolumeEvents(state, now);
    }

    public List<TimelineEntry> timeline() {
        return timeline.entries();
    }

    @Override
    public void settle(Instant now) {
        StorageUpkeep storage = new StorageUpkeep(state, planner, now);
        tombstones.expire(now);
        storage.settle();
        new MountRepair(state, now).settle();
        new PlacementUpkeep(state, planner, observer, now).settle();
        new ClaimUpkeep(state, planner, now).settle();
        storage.endIfDone();
    }

    @Override
    public Optional<Step> begin(Instant now) {
        return planner.next(state, now).map(task -> task.start(now)).or(() -> new Reverts(state, now).begin());
    }

    @Override
    public boolean stillWants(Step step) {
        return step.kind() == StepKind.REVERT
                || taskOf(step).filter(planner::stillWants).isPresent();
    }

    @Override
    public void succeeded(Step step, Reply reply, Instant now) {
        if (reply instanceof RevertCall.Outcome outcome) {
            new Reverts(state, now).succeeded((RevertCall) step.call(), outcome);
        } else {
            taskOf(step).orElseThrow().succeeded(step, reply, now);
        }
    }

    @Override
    public void failed(Step step, StepFailure failure, Instant now) {
        if (step.kind() == StepKind.REVERT) {
            state.revert().failed(failure, now);
        } else {
            taskOf(step).orElseThrow().failed(step, failure, now);
        }
    }

    @Override
    public void undeliverable(Message message, boolean forGood, Instant now) {
        if (forGood && message instanceof Message.ClaimNode claim) {
            state.attachments().stream()
                    .filter(each -> each.onFirstAttach() && each.node().equals(claim.node()))
                    .forEach(each -> state.abandon(each, "Node " + claim.node() + " was deleted.", null, now));
        }
    }

    @Override
    public void recover(Instant endedAt, Instant now) {
        new Recovery(state, new ClaimUpkeep(state, planner, now), endedAt).run();
        state.revert().exchange().recover();
        state.note("Recovered from a terminated workflow", null, null, now);
    }

    @Override
    public Optional<Instant> nextWake(Instant now) {
        Stream<@Nullable Instant> blockers = planner.owed(state)
                .flatMap(task -> planner.blocker(task, now).stream())
                .map(Blocker::until);
        Stream<@Nullable Instant> placements = state.placements().stream()
                .flatMap(each ->
                        Stream.of(ClaimUpkeep.expiry(each), each.lateUntil(now).orElse(null)));
        Stream<@Nullable Instant> timeouts = state.attachments().stream().map(Attachment::deadline);
        return Times.earliestAfter(
                now,
                Stream.of(
                                blockers,
                                placements,
                                timeouts,
                                Stream.ofNullable(state.revert().exchange().nextRetry()))
                        .flatMap(each -> each));
    }

    @Override
    public String wakeSummary(Instant at, Instant now) {
        return VolumeDetails.ofTimer(state, planner, at, now);
    }

    @Override
    public boolean ended() {
        return state.phase() == Phase.DELETED;
    }

    @Override
    public Status status() {
        return Status.of(
                state.phase(),
                state.anyCallFailing()
                        || state.revert().exchange().retry() != null
                        || state.attachments().stream().anyMatch(each -> VolumeViews.condition(state, each) != null)
                        || !state.outbox().unreachable().isEmpty());
    }

    @Override
    public VolumeState memo() {
        return state;
    }

    @Override
    public List<TimelineEntry> takeEvents() {
        return timeline.takeUnrecorded();
    }

    @Override
    public MemoLag memoLag() {
        return state.apiReadsHistory()
                ? MemoLag.WHILE_BUSY.unlessLarge(state.attachments().size()
                        + state.placements().size()
                        + state.outbox().size())
                : MemoLag.NEVER;
    }

    @Override
    public String details(Instant now) {
        return VolumeDetails.of(new VolumeViews(state, Observation.at(now)).volume());
    }

    private Optional<Task> taskOf(Step step) {
        return Planner.running(state, state.placementOn(step.node()).orElse(null));
    }
}
