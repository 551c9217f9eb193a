package berth.core.volume;

import berth.core.ClusterSettings;
import berth.core.ProblemCode;
import berth.core.entity.Entity;
import berth.core.entity.Notice;
import berth.core.id.AttachmentName;
import berth.core.id.ClusterId;
import berth.core.id.NodeId;
import berth.core.node.NodeNews;
import berth.core.plugin.ControllerInfo;
import berth.core.plugin.Surroundings;
import berth.core.secret.Sealed;
import berth.core.step.CallError;
import berth.core.step.Effect;
import berth.core.step.Flight;
import berth.core.step.Hold;
import berth.core.step.Reply;
import berth.core.step.Step;
import berth.core.step.StepFailure;
import berth.core.step.StepKind;
import berth.core.step.Trouble;
import berth.core.step.Wake;
import berth.core.step.Window;
import berth.core.text.Kebab;
import berth.core.text.Times;
import berth.core.view.AttachmentView;
import berth.core.view.AuditReport;
import berth.core.view.Observation;
import berth.core.view.Phase;
import berth.core.view.TimelineEntry;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One volume and its attachments. Requests only record what is wanted; {@link Planner} derives the calls. A
 * {@code check} method throws {@link Refusal} and changes nothing, and must precede the method that it guards.
 */
public final class Volume extends Entity {
    final VolumeState state;
    final Timeline timeline = new Timeline();
    private final Tombstones tombstones = new Tombstones();
    transient Planner planner = new Planner();
    /** The node whose step has just gone well. If its next one starts at once, the memo need not say so. */
    private transient @Nullable NodeId betweenSteps;

    @JsonCreator
    public Volume(@JsonProperty("state") VolumeState state) {
        this.state = state;
    }

    public static void checkCreate(Definition request, Instant now) {
        request.stamp().requireFresh(now);
        Changes.requireNothingMasked(request.spec());
        Changes.requireCreatable(request.spec(), request.surroundings().controller());
    }

    public static Volume create(Definition request, Instant now) {
        Storage storage = Storage.askedFor(request.spec());
        Volume volume = new Volume(
                new VolumeState(request.cluster(), request.id(), request.uid(), storage, request.surroundings()));
        volume.note(
                storage.registered() ? "Asked to register" : "Asked to create",
                null,
                request.stamp().by(),
                now);
        return volume;
    }

    public void checkChange(Definition request, Instant now) {
        request.stamp().requireFresh(now);
        Changes.apply(state, request);
    }

    /** Returns the number of the change that the request waits for; 0 is the creation. */
    public long change(Definition request, Instant now) {
        Storage storage = state.storage;
        VolumeSpec old = storage.spec;
        storage.spec = Changes.apply(state, request);
        learn(request.surroundings(), now);
        boolean pending = storage.mustGrow() || storage.mustModify() || storage.fileSystemLags;
        if (state.phase() == Phase.READY
                && (!storage.spec.equals(old) || !pending || storage.refusedChange == storage.changes)) {
            storage.changes++;
        }
        if (!storage.spec.equals(old)) {
            note("Asked to change", null, request.stamp().by(), now);
            retryNow(now);
        }
        return storage.changes;
    }

    public void reseal(Map<String, Sealed> replacements) {
        state.storage.spec = state.spec().resealed(old -> replacements.getOrDefault(old.text(), old));
        changed();
    }

    public void checkDelete(Deletion request, Instant now) {
        request.stamp().requireFresh(now);
        Changes.requireDeletable(state, request);
    }

    public void delete(Deletion request, Instant now) {
        Storage storage = state.storage;
        if (storage.phase == Phase.DELETED) {
            return;
        }
        learn(request.surroundings(), now);
        // Once the external ID is being given up, the data is no longer this record's to destroy.
        storage.destroy |= request.destroy() && (storage.phase != Phase.DELETING || storage.createUnanswered());
        storage.forced |= request.force();
        storage.refusal = storage.phase == Phase.READY ? null : storage.refusal;
        note(
                (request.destroy() ? "Asked to destroy" : "Asked to forget") + (request.force() ? ", with force" : ""),
                null,
                request.stamp().by(),
                now);
        new StorageUpkeep(this, now).beginDeletion();
    }

    public void checkAttach(AttachRequest request, Instant now) {
        request.stamp().requireFresh(now);
        if (!request.plugin().equals(state.plugin())) {
            throw ProblemCode.STALE_REQUEST.refusal(
                    "Volume %s has been made anew, on another plugin. Send the request again.", state.id);
        }
        tombstones.check(request);
        if (Admission.repeated(state, request).isEmpty()) {
            Admission.accept(state, request);
        }
    }

    /** Returns the new attachment, or the one that the request repeats. */
    public AttachmentView attach(AttachRequest request, Instant now) {
        learn(request.surroundings(), now);
        Optional<Attachment> repeated = Admission.repeated(state, request);
        if (repeated.isPresent()) {
            if (request.wish().owner() != null && !repeated.get().uid.equals(request.uid())) {
                send(new Notice.LeaveOwner(request.wish().owner(), request.uid()));
            }
            return new Views(state, Observation.at(now)).attachment(repeated.get());
        }
        AttachmentSpec spec = Admission.accept(state, request);
        List.copyOf(state.attachments).stream()
                .filter(each -> each.intent == Attachment.Intent.FAILED && each.name.equals(request.name()))
                .forEach(this::remove);
        new NodeEvents(this, now)
                .learn(state.lanes.computeIfAbsent(spec.node(), unused -> new Lane(request.node())), request.node());
        Attachment attachment = new Attachment(
                request.uid(), request.name(), spec, request.stamp().sentAt(), now);
        state.attachments.add(attachment);
        note("Asked to attach " + request.name(), spec.node(), request.stamp().by(), now);
        settle(now);
        return new Views(state, Observation.at(now)).attachment(attachment);
    }

    public void detach(DetachRequest request, Instant now) {
        if (request.uid() == null) {
            tombstones.bury(request.name(), request.stamp().sentAt());
        }
        state.attachments.stream()
                .filter(each -> each.matches(request.name(), request.uid()))
                .forEach(each -> release(each, request.stamp().by(), now));
    }

    /** An owner's release. Its attach may still be on its way. */
    public void release(Notice.Release request, Instant now) {
        String uid = request.claim().uid();
        tombstones.buryUid(uid, now);
        state.withUid(uid)
                .ifPresentOrElse(
                        each -> release(each, request.by(), now),
                        () -> send(new Notice.LeaveOwner(request.owner(), uid)));
    }

    /** Where the node must look before {@link #force}, if anywhere. */
    public Optional<Inspection> inspectionFor(DetachRequest request) {
        return Force.inspection(state, request);
    }

    /** A detach that gives up on refused undo calls. Throws {@link Refusal} unless {@code seen} shows that to be safe. */
    public void force(DetachRequest request, @Nullable Mounts seen, Instant now) {
        Force.requireUnmounted(state, request, seen);
        detach(request, now);
        for (Attachment each : state.attachments) {
            if (each.matches(request.name(), request.uid())) {
                each.forced = true;
                Force.recordUnmounted(state, each);
                note(
                        "Asked to force the detach of " + each.name,
                        each.spec.node(),
                        request.stamp().by(),
                        now);
            }
        }
    }

    public void nodeChanged(NodeNews news, Instant now) {
        Lane lane = state.lanes.get(news.info().node());
        if (lane != null) {
            new NodeEvents(this, now).learn(lane, news.info());
            lane.hasSlot |= lane.claim != null && lane.claim.serial() == news.slotFor();
        }
    }

    public void mountLost(NodeId node, AttachmentName name, Instant now) {
        Optional.ofNullable(state.lanes.get(node)).ifPresent(lane -> new NodeEvents(this, now).mountLost(lane, name));
    }

    public void controllerChanged(ControllerInfo info, Instant now) {
        state.awaitingController = false;
        learn(state.surroundings.with(info), now);
    }

    public void settingsChanged(ClusterSettings settings, Instant now) {
        learn(new Surroundings(settings, state.controller()), now);
    }

    public List<AuditReport.Finding> drifted(Drift drift, Instant now) {
        return new NodeEvents(this, now).drifted(drift);
    }

    /** Makes every waiting or parked step due. */
    public void retryNow(Instant now) {
        wake(StepKind.Side.CONTROLLER, null, Wake.RENEWED, now);
        state.lanes.values().forEach(lane -> wake(StepKind.Side.NODE, lane, Wake.RENEWED, now));
    }

    public List<TimelineEntry> timeline() {
        return timeline.entries();
    }

    @Override
    public void settle(Instant now) {
        tombstones.expire(now);
        new StorageUpkeep(this, now).settle();
        new LaneUpkeep(this, now).settle();
        new Claims(this, now).settle();
        new StorageUpkeep(this, now).endIfDone();
    }

    @Override
    public Optional<Step> begin(Instant now) {
        return planner.next(state, now).map(task -> {
            Trouble trouble = task.trouble(state.storage);
            Window window = state.surroundings.windowAt(now);
            Flight flight = new Flight(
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
    public void undeliverable(Notice notice, boolean forGood, Instant now) {
        if (notice instanceof Notice.ClaimNode refused) {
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
                .map(Hold::until);
        Stream<@Nullable Instant> lanes = state.lanes.values().stream()
                .flatMap(lane -> Stream.of(
                        lane.idleSince == null ? null : lane.idleSince.plus(Claims.LINGER),
                        lane.lateUntil(now).orElse(null)));
        return Times.earliestAfter(
                now,
                Stream.of(holds, lanes, state.attachments.stream().map(Attachment::deadline))
                        .flatMap(each -> each));
    }

    @Override
    public String wakeSummary(Instant at, Instant now) {
        return Details.ofTimer(state, planner, at, now);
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
        return Details.of(state.view(Observation.at(now)));
    }

    @Override
    protected void send(Notice notice) {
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

    void finished(Attachment attachment, AttachmentView.State reached, Instant now) {
        send(new Notice.Finished(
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
            send(new Notice.LeaveOwner(attachment.spec.owner(), attachment.uid));
        }
    }

    /** Wakes the steps on one node, or without a lane those at the controller. */
    void wake(StepKind.Side side, @Nullable Lane only, Wake wake, Instant now) {
        Stream<Effect> effects = only != null
                ? state.nodeEffects(only)
                : Stream.concat(
                        state.storage.effects(), state.lanes.values().stream().map(lane -> lane.controller));
        effects.forEach(effect -> effect.wake(wake, now));
        for (Lane lane : only == null ? state.lanes.values() : List.of(only)) {
            lane.flight =
                    lane.flight != null && lane.flight.kind().side() == side ? lane.flight.woken(wake) : lane.flight;
        }
        if (only == null && state.storage.flight != null) {
            state.storage.flight = state.storage.flight.woken(wake);
        }
    }

    private void learn(Surroundings news, Instant now) {
        Surroundings before = state.surroundings;
        state.surroundings = before.merge(news);
        if (state.controller().version() > before.controller().version()) {
            wake(StepKind.Side.CONTROLLER, null, state.controller().wakeSince(before.controller()), now);
            changed();
        }
    }
}
