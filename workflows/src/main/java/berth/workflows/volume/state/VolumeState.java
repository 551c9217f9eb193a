package berth.workflows.volume.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.model.csi.CallError;
import berth.model.id.ClusterId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.model.report.TimelineEntry;
import berth.model.spec.AttachmentSpec;
import berth.model.spec.VolumeSpec;
import berth.model.text.Names;
import berth.workflows.effect.Effect;
import berth.workflows.effect.RetryTrigger;
import berth.workflows.effect.RunningStep;
import berth.workflows.entity.Change;
import berth.workflows.entity.EntityState;
import berth.workflows.entity.Phase;
import berth.workflows.entity.Tracked;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.NodeInfo;
import berth.workflows.ledger.Holding;
import berth.workflows.ledger.SavedVolume;
import berth.workflows.message.Message;
import berth.workflows.message.NodeClaim;
import berth.workflows.volume.request.AttachRequest;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.request.DeleteRequest;
import berth.workflows.volume.request.DetachRequest;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that decides what happens to a volume next. It is the workflow's memo, from which reads are answered. */
public final class VolumeState extends EntityState {
    private final ClusterId cluster;
    private final VolumeId id;
    private String uid;
    private @Nullable Instant createdAt;
    private StorageState storage;
    private final HostMarks marks = new HostMarks();
    private final Safeguards safeguards = new Safeguards();
    private final RevertState revert = new RevertState();
    private final AutoGrowth autoGrowth = new AutoGrowth();

    @JsonProperty("surroundings")
    private ClusterContext context;

    private final List<Attachment> attachments = new ArrayList<>();

    @JsonProperty("lanes")
    private final NavigableMap<NodeId, NodePlacement> placements = new TreeMap<>();

    /** The serial of the last claim on any node. */
    private long claims;

    private boolean awaitingController;

    /** Stored beside this state and not in it, to keep the memo small. */
    private transient Timeline timeline = new Timeline();

    private final transient StepLog steps = new StepLog(this);

    @JsonCreator
    private VolumeState(
            @JsonProperty("cluster") ClusterId cluster,
            @JsonProperty("id") VolumeId id,
            @JsonProperty("uid") String uid,
            @JsonProperty("storage") StorageState storage,
            @JsonProperty("surroundings") ClusterContext context) {
        this.cluster = cluster;
        this.id = id;
        this.uid = uid;
        this.storage = storage;
        this.context = context;
    }

    public static VolumeState askedFor(DefineRequest request, Instant now) {
        VolumeState state = new VolumeState(
                request.cluster(),
                request.id(),
                request.uid(),
                StorageState.askedFor(request.namedSpec()),
                request.context());
        state.safeguards.created(request);
        state.revert.becomeSpareOf(request.spareOf());
        state.createdAt = now;
        state.marks.beganAt(now);
        return state;
    }

    public static VolumeState from(ClusterId cluster, SavedVolume saved, ClusterContext context) {
        VolumeState state = new VolumeState(cluster, saved.id(), saved.uid(), StorageState.from(saved), context);
        state.become(saved);
        return state;
    }

    /** Puts a volume that is ready in the place of what this record says of the volume itself. */
    public void become(SavedVolume saved) {
        uid = saved.uid();
        createdAt = saved.createdAt();
        storage = StorageState.from(saved);
        safeguards.restored(saved.isProtected());
        saved.fences().forEach(marks::fenced);
        changed();
    }

    @Override
    public ClusterId cluster() {
        return cluster;
    }

    public VolumeId id() {
        return id;
    }

    /** Tells this record from an earlier or later one with the same ID. */
    public String uid() {
        return uid;
    }

    /** Absent if 0.1.0 made it. */
    public @Nullable Instant createdAt() {
        return createdAt;
    }

    public HostMarks marks() {
        return marks;
    }

    public StorageState storage() {
        return storage;
    }

    public Safeguards safeguards() {
        return safeguards;
    }

    public RevertState revert() {
        return revert;
    }

    public AutoGrowth autoGrowth() {
        return autoGrowth;
    }

    public VolumeSpec spec() {
        return storage.spec();
    }

    public PluginName plugin() {
        return spec().plugin();
    }

    public Phase phase() {
        return storage.phase();
    }

    public @Nullable ExternalVolumeId externalId() {
        return storage.externalId();
    }

    public ClusterContext context() {
        return context;
    }

    public ControllerInfo controller() {
        return context.controller();
    }

    /** The node whose plugin is its controller, if it is node-local. */
    public @Nullable NodeId home() {
        return spec().home(context.plugin()).orElse(null);
    }

    /** Whether CreateVolume may have answered with data that was there before. No user knows a uid in advance. */
    public boolean hasReusableName() {
        return spec().name() != null && !spec().name().contains(uid);
    }

    /** Unique to this record unless the user chose it, so that a create never adopts old data by accident. */
    public String createName() {
        return requireNonNullElse(spec().name(), Names.forDriver(id.value(), uid));
    }

    /** In the order of their requests. */
    public List<Attachment> attachments() {
        return Collections.unmodifiableList(attachments);
    }

    public Optional<Attachment> withUid(@Nullable String attachmentUid) {
        return attachments.stream()
                .filter(each -> each.uid().equals(attachmentUid))
                .findFirst();
    }

    public List<Attachment> matching(DetachRequest request) {
        return attachments.stream()
                .filter(each -> each.name().equals(request.name())
                        && (request.uid() == null || each.uid().equals(request.uid()))
                        && !each.askedForAfter(request.stamp()))
                .toList();
    }

    public Collection<NodePlacement> placements() {
        return Collections.unmodifiableCollection(placements.values());
    }

    public Optional<NodePlacement> placementOn(@Nullable NodeId node) {
        return Optional.ofNullable(node).map(placements::get);
    }

    public NodePlacement placementOf(Attachment attachment) {
        return requireNonNull(placements.get(attachment.node()));
    }

    public List<Attachment> admittedOn(NodePlacement placement) {
        return attachments.stream()
                .filter(each -> each.admitted() && each.node().equals(placement.node()))
                .toList();
    }

    /** Those for which the volume should be published there. */
    public List<Attachment> wantedOn(NodePlacement placement) {
        return placement.rebuilding()
                ? List.of()
                : admittedOn(placement).stream().filter(Attachment::wanted).toList();
    }

    public Stream<Effect> mountEffects(NodePlacement placement) {
        return Stream.concat(
                Stream.of(placement.stage()), admittedOn(placement).stream().map(Attachment::target));
    }

    public Stream<Effect> controllerEffects() {
        return Stream.concat(storage.effects(), placements.values().stream().map(NodePlacement::controller));
    }

    public boolean hasEffects(NodePlacement placement) {
        return placement.running() != null
                || placement.controller().needsUndo()
                || mountEffects(placement).anyMatch(Effect::needsUndo);
    }

    public boolean anyCallFailing() {
        return Stream.concat(controllerEffects(), placements.values().stream().flatMap(this::nodeEffects))
                .anyMatch(Effect::failing);
    }

    public Stream<RunningStep> runningSteps() {
        return Stream.concat(
                Stream.ofNullable(storage.running()),
                placements.values().stream().flatMap(each -> Stream.ofNullable(each.running())));
    }

    public void requireAlive() {
        if (phase() == Phase.DELETING || phase() == Phase.DELETED) {
            throw ProblemCode.VOLUME_DELETING.refusal("Volume %s is being deleted. Wait until it is gone.", id);
        }
    }

    public void recordIn(Timeline kept) {
        timeline = kept;
    }

    public void note(String what, @Nullable NodeId node, @Nullable String by, Instant now) {
        timeline.add(new TimelineEntry(now, what, node, null, null, by));
        changed();
    }

    public void learn(ClusterContext latest, Instant now) {
        ControllerInfo before = controller();
        context = context.merge(latest);
        if (controller().version() > before.version()) {
            retries().atController(controller().triggerSince(before), now);
            changed();
        }
    }

    /** Asks the plugin's workflow to tell of its controller's next change, unless it has been asked. */
    public void awaitController() {
        if (!awaitingController) {
            awaitingController = true;
            send(new Message.AwaitController(plugin(), controller().version()));
        }
    }

    public boolean awaitsController() {
        return awaitingController;
    }

    public void stopAwaitingController() {
        awaitingController = false;
    }

    /** Undoes what a creation did. Does nothing once the creation has ended. */
    public void refuseCreation(Problem why, Instant now) {
        if (phase() == Phase.CREATING) {
            storage.creationRefused(why, hasReusableName());
            attachments.forEach(each -> each.release(now));
            note("Refused: " + why.detail(), null, null, now);
        }
    }

    public void delete(DeleteRequest request, Instant now) {
        storage.askedToDelete(request.destroy(), request.force());
        attachments.forEach(each -> each.release(now));
        note(
                (request.destroy() ? "Asked to destroy" : "Asked to forget") + (request.force() ? ", with force" : ""),
                null,
                request.stamp().by(),
                now);
    }

    public Attachment add(AttachRequest request, AttachmentSpec spec, Instant now) {
        Attachment attachment = new Attachment(
                request.uid(), request.name(), spec, request.stamp().sentAt(), now);
        attachment.askedFor(request.stamp());
        attachments.add(attachment);
        note("Asked to attach " + request.name(), spec.node(), request.stamp().by(), now);
        return attachment;
    }

    /** It goes ahead of those that have yet to be mounted. */
    public Attachment adopt(Holding.Use use, Instant now) {
        Attachment attachment = new Attachment(use.uid(), use.name(), use.spec(), use.sentAt(), now);
        attachments.add(
                (int) attachments.stream()
                        .takeWhile(each -> each.everReady() && each.sentBefore(use.sentAt()))
                        .count(),
                attachment);
        return attachment;
    }

    public void release(Attachment attachment, String by, Instant now) {
        if (attachment.intent() != Attachment.Intent.RELEASED) {
            attachment.release(now);
            note("Asked to detach " + attachment.name(), attachment.node(), by, now);
        }
    }

    public void abandon(Attachment attachment, String why, @Nullable CallError error, Instant now) {
        attachment.abandon(why, error, now);
        note("Gave up attaching " + attachment.name() + ": " + why, attachment.node(), null, now);
    }

    public void remove(Attachment attachment) {
        attachments.remove(attachment);
        if (attachment.spec().owner() != null) {
            send(new Message.LeaveOwner(attachment.spec().owner(), attachment.uid()));
        }
        changed();
    }

    /** The placement on that node, which this adds if there is none. */
    public NodePlacement place(NodeInfo node) {
        return placements.computeIfAbsent(node.node(), unused -> new NodePlacement(node));
    }

    public void claim(NodePlacement placement, NodeClaim.Slot slot) {
        NodeClaim claim = new NodeClaim(id, plugin(), ++claims, placement.info().version(), slot);
        placement.claimed(claim);
        send(new Message.ClaimNode(placement.node(), claim));
    }

    public void leave(NodePlacement placement) {
        send(new Message.LeaveNode(placement.node(), id, placement.left()));
    }

    public void forget(NodePlacement placement) {
        placements.remove(placement.node());
        if (placement.takeChanged()) {
            changed();
        }
    }

    /** Does nothing if this is the boot that the mounts belong to. */
    public void booted(NodePlacement placement, String bootId, Instant now) {
        if (bootId.equals(placement.bootId())) {
            return;
        }
        placement.booted(bootId, now);
        if (rules().has(Change.RESEND_EARLIER_STEPS) && placement.terms() != null) {
            // Clouds drop a host's disks when its power is cycled.
            doubtController(placement);
        }
        if (mountEffects(placement).anyMatch(Effect::needsUndo)) {
            mountEffects(placement).forEach(Effect::doubt);
            note("The node rebooted", placement.node(), null, now);
        }
        retries().on(placement, RetryTrigger.RENEWED, now);
    }

    /** It is sent again, if the driver has it by now. */
    public void doubtController(NodePlacement placement) {
        placement.controller().doubt();
        awaitController();
        changed();
    }

    public StepRetries retries() {
        return new StepRetries(this);
    }

    public StepLog steps() {
        return steps;
    }

    @Override
    public boolean takeChanged() {
        boolean any = steps.takeChanged();
        for (Tracked part : Stream.of(
                        List.of(storage, safeguards, safeguards.dependants(), marks, revert, autoGrowth),
                        attachments,
                        placements.values())
                .<Tracked>flatMap(Collection::stream)
                .toList()) {
            any |= part.takeChanged();
        }
        return super.takeChanged() || any;
    }

    Stream<Effect> nodeEffects(NodePlacement placement) {
        return Stream.concat(mountEffects(placement), Stream.ofNullable(placement.growth()));
    }

    void record(TimelineEntry entry) {
        timeline.add(entry);
    }
}
