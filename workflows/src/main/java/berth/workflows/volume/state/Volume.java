package berth.workflows.volume.state;

import berth.model.csi.CallError;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.report.TimelineEntry;
import berth.model.text.Kebab;
import berth.model.text.Times;
import berth.workflows.effect.RetryState;
import berth.workflows.effect.RunningStep;
import berth.workflows.entity.Entity;
import berth.workflows.entity.Phase;
import berth.workflows.message.FinishedAttachment;
import berth.workflows.message.Message;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Observation;
import berth.workflows.step.Reply;
import berth.workflows.step.SendWindow;
import berth.workflows.step.Step;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.volume.request.DefineRequest;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One volume and its attachments. Requests and news only record what is wanted and known;
 * {@link Planner} derives the calls.
 */
public final class Volume extends Entity {
    final VolumeState state;
    final Timeline timeline = new Timeline();
    final Tombstones tombstones = new Tombstones();
    transient Planner planner = new Planner();
    /** The node whose step has just gone well. If its next one starts at once, the memo need not say so. */
    private transient @Nullable NodeId betweenSteps;

    @JsonCreator
    public Volume(@JsonProperty("state") VolumeState state) {
        this.state = state;
    }

    public static void checkCreate(DefineRequest request, Instant now) {
        request.stamp().requireFresh(now);
        SpecChanges.requireNothingMasked(request.spec());
        SpecChanges.requireCreatable(request.spec(), request.surroundings().controller());
    }

    public static Volume create(DefineRequest request, Instant now) {
        StorageState storage = StorageState.askedFor(request.spec());
        Volume volume = new Volume(
                new VolumeState(request.cluster(), request.id(), request.uid(), storage, request.surroundings()));
        volume.note(
                storage.registered() ? "Asked to register" : "Asked to create",
                null,
                request.stamp().by(),
                now);
        return volume;
    }

    /** What users and operators ask of it. */
    public VolumeRequests requests(Instant now) {
        return new VolumeRequests(this, now);
    }

    /** What it hears of its nodes, its controller and its storage. */
    public VolumeEvents news(Instant now) {
        return new VolumeEvents(this, now);
    }

    public List<TimelineEntry> timeline() {
        return timeline.entries();
    }

    @Override
    public void settle(Instant now) {
        tombstones.expire(now);
        new StorageUpkeep(this, now).settle();
        new PlacementUpkeep(this, now).settle();
        new ClaimUpkeep(this, now).settle();
        new StorageUpkeep(this, now).endIfDone();
    }

    @Override
    public Optional<Step> begin(Instant now) {
        return planner.next(state, now).map(task -> {
            RetryState trouble = task.trouble(state.storage);
            SendWindow window = state.surroundings.windowAt(now);
            RunningStep flight = new RunningStep(
                    task.kind(), task.attachment() == null ? null : task.attachment().uid, now, window, null);
            task.effects(state.storage)
                    .forEach(effect -> effect.begin(task.kind().undoes()));
            if (task.lane() == null) {
                state.storage.flight = flight;
            } else {
                task.lane().flight = flight;
            }
            if (betweenSteps == null || !betweenSteps.equals(task.node())) {
                changed();
            }
            betweenSteps = null;
            return new Step(
                    task.kind(),
                    state.plugin(),
                    task.node(),
                    trouble == null ? 1 : trouble.rounds() + 1,
                    Calls.of(state, task, window));
        });
    }

    @Override
    public boolean stillWants(Step step) {
        return state.running(step.node() == null ? null : state.lanes.get(step.node()))
                .filter(task -> planner.stillWants(state, task))
                .isPresent();
    }

    @Override
    public void succeeded(Step step, Reply reply, Instant now) {
        boolean halfway = step.kind() == StepKind.CONTROLLER_PUBLISH || step.kind() == StepKind.UNPUBLISH_AND_UNSTAGE;
        if (halfway
                && state.attachments.stream().filter(each -> each.admitted).count() == 1
                && state.flights().count() == 1
                && !state.troubled()) {
            betweenSteps = step.node();
        } else {
            changed();
        }
        new Outcomes(this, step, now).succeeded(reply);
    }

    @Override
    public void failed(Step step, StepFailure failure, Instant now) {
        new Outcomes(this, step, now).failed(failure);
        changed();
    }

    @Override
    public void undeliverable(Message notice, boolean forGood, Instant now) {
        if (notice instanceof Message.ClaimNode refused) {
            String why = "Node " + refused.node() + " was deleted.";
            state.attachments.stream()
                    .filter(each ->
                            each.wanted() && !each.everReady && each.spec.node().equals(refused.node()))
                    .forEach(each -> abandon(each, why, null, now));
        }
    }

    @Override
    public void recover(Instant endedAt, Instant now) {
        new Recovery(this, endedAt, now).run();
        note("Recovered from a terminated workflow", null, null, now);
    }

    @Override
    public Optional<Instant> nextWake(Instant now) {
        Stream<@Nullable Instant> holds = planner.owed(state)
                .flatMap(task -> planner.hold(state, task, now).stream())
                .map(Blocker::until);
        Stream<@Nullable Instant> lanes = state.lanes.values().stream()
                .flatMap(lane -> Stream.of(
                        lane.idleSince == null ? null : lane.idleSince.plus(ClaimUpkeep.LINGER),
                        lane.lateUntil(now).orElse(null)));
        return Times.earliestAfter(
                now,
                Stream.of(holds, lanes, state.attachments.stream().map(Attachment::deadline))
                        .flatMap(each -> each));
    }

    @Override
    public String wakeSummary(Instant at, Instant now) {
        return VolumeDetails.ofTimer(state, planner, at, now);
    }

    @Override
    public boolean takeChanged() {
        boolean paused = betweenSteps != null;
        betweenSteps = null;
        return super.takeChanged() || paused;
    }

    @Override
    public boolean ended() {
        return state.phase() == Phase.DELETED;
    }

    @Override
    public Status status() {
        return Status.of(state.phase(), state.troubled());
    }

    @Override
    public VolumeState memo() {
        return state;
    }

    @Override
    public ClusterId cluster() {
        return state.cluster;
    }

    @Override
    public String details(Instant now) {
        return VolumeDetails.of(state.view(Observation.at(now)));
    }

    @Override
    protected void send(Message notice) {
        super.send(notice);
    }

    @Override
    protected void changed() {
        super.changed();
    }

    void note(String what, @Nullable NodeId node, @Nullable String by, Instant now) {
        timeline.add(new TimelineEntry(now, what, node, null, null, by));
        changed();
    }

    void release(Attachment attachment, String by, Instant now) {
        if (attachment.intent != Attachment.Intent.RELEASED) {
            attachment.become(Attachment.Intent.RELEASED, now);
            note("Asked to detach " + attachment.name, attachment.spec.node(), by, now);
        }
    }

    void abandon(Attachment attachment, String why, @Nullable CallError error, Instant now) {
        attachment.abandon(why, error, now);
        note("Gave up attaching " + attachment.name + ": " + why, attachment.spec.node(), null, now);
    }

    void finished(Attachment attachment, FinishedAttachment.Outcome reached, Instant now) {
        send(new FinishedAttachment(
                state.id,
                state.plugin(),
                attachment.name,
                attachment.spec.node(),
                reached,
                Duration.between(attachment.since, now)));
        note("Attachment " + attachment.name + " is " + Kebab.of(reached), attachment.spec.node(), null, now);
    }

    void remove(Attachment attachment) {
        state.attachments.remove(attachment);
        if (attachment.spec.owner() != null) {
            send(new Message.LeaveOwner(attachment.spec.owner(), attachment.uid));
        }
    }
}
