package berth.workflows.volume.state;

import static java.util.Objects.requireNonNull;

import berth.model.id.ClusterId;
import berth.model.id.CsiNodeId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.Id;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.problem.Problem;
import berth.model.spec.VolumeSpec;
import berth.model.text.Names;
import berth.workflows.effect.Effect;
import berth.workflows.effect.RunningStep;
import berth.workflows.entity.Phase;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.ControllerInfo;
import berth.workflows.progress.Observation;
import berth.workflows.step.Callee;
import berth.workflows.step.NodeTarget;
import berth.workflows.step.SendWindow;
import berth.workflows.step.VolumeOnNode;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.VolumeView;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that decides what happens to a volume next. It is the workflow's memo, from which reads are answered. */
public final class VolumeState {
    // Within the limits of the drivers that have one, with room for the suffix.
    private static final int LONGEST_NAME_STEM = 40;

    /** For a later version to migrate by. */
    @SuppressWarnings("UnusedVariable")
    private int schema = 1;

    final ClusterId cluster;
    final VolumeId id;
    /** Tells this record from an earlier or later one with the same ID. */
    final String uid;

    final StorageState storage;
    ClusterContext surroundings;
    /** In the order of their requests. */
    final List<Attachment> attachments = new ArrayList<>();

    final SortedMap<NodeId, NodePlacement> lanes = new TreeMap<>();
    long claims;
    boolean awaitingController;

    @JsonCreator
    VolumeState(
            @JsonProperty("cluster") ClusterId cluster,
            @JsonProperty("id") VolumeId id,
            @JsonProperty("uid") String uid,
            @JsonProperty("storage") StorageState storage,
            @JsonProperty("surroundings") ClusterContext surroundings) {
        this.cluster = cluster;
        this.id = id;
        this.uid = uid;
        this.storage = storage;
        this.surroundings = surroundings;
    }

    public VolumeId id() {
        return id;
    }

    public String uid() {
        return uid;
    }

    public VolumeSpec spec() {
        return storage.spec;
    }

    public PluginName plugin() {
        return storage.spec.plugin();
    }

    public Phase phase() {
        return storage.phase;
    }

    public @Nullable ExternalVolumeId externalId() {
        return storage.externalId;
    }

    public VolumeView view(Observation seen) {
        return new VolumeViews(this, seen).volume();
    }

    public Optional<AttachmentView> attachment(String attachmentUid, Observation seen) {
        return withUid(attachmentUid).map(new VolumeViews(this, seen)::attachment);
    }

    /** Why the creation (change 0), or a change no older than {@code change}, was refused. */
    public Optional<Problem> refusalSince(long change) {
        return storage.refusedChange >= change ? Optional.ofNullable(storage.refusal) : Optional.empty();
    }

    /** The uids of the attachments that a DELETE covers: not those asked for after it. */
    public List<String> coveredBy(DetachRequest request) {
        Instant bound = request.stamp().sentAt().plus(SendWindow.CLOCK_SKEW);
        return attachments.stream()
                .filter(each -> each.matches(request.name(), request.uid()) && each.sentAt.isBefore(bound))
                .map(each -> each.uid)
                .toList();
    }

    /** The hosts that the controller has published to, or may have. */
    public Set<CsiNodeId> publishedTo() {
        return lanes.values().stream()
                .filter(lane -> lane.controller.needsUndo())
                .map(lane -> requireNonNull(requireNonNull(lane.placement).csiNodeId()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** One mounted target on each node that has any. */
    public List<NodeTarget> mounts() {
        Map<NodeId, NodeTarget> mounts = new TreeMap<>();
        attachments.stream()
                .filter(each -> each.ready)
                .forEach(each -> mounts.putIfAbsent(
                        each.spec.node(), new NodeTarget(each.spec.node(), site(laneOf(each)), each.name)));
        return List.copyOf(mounts.values());
    }

    public boolean usesNode(NodeId node) {
        NodePlacement lane = lanes.get(node);
        return lane != null
                && (hasEffects(lane)
                        || attachments.stream()
                                .anyMatch(each ->
                                        each.spec.node().equals(node) && each.intent != Attachment.Intent.FAILED));
    }

    public boolean troubled() {
        return Stream.concat(controllerEffects(), lanes.values().stream().flatMap(this::nodeEffects))
                .anyMatch(effect -> effect.trouble() != null);
    }

    ControllerInfo controller() {
        return surroundings.controller();
    }

    /** Unique to this record unless the user chose it, so that a create never adopts old data by accident. */
    String createName() {
        String chosen = storage.spec.name();
        if (chosen != null) {
            return chosen;
        }
        return generatedName(id, uid);
    }

    /** Lower case letters, digits and hyphens, which every driver accepts. */
    public static String generatedName(Id id, String uid) {
        String stem = id.value().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        return stem.substring(0, Math.min(stem.length(), LONGEST_NAME_STEM)) + "-"
                + Names.sha256(uid).substring(0, 12);
    }

    NodePlacement laneOf(Attachment attachment) {
        return requireNonNull(lanes.get(attachment.spec.node()));
    }

    Optional<Attachment> withUid(@Nullable String attachmentUid) {
        return attachments.stream()
                .filter(each -> each.uid.equals(attachmentUid))
                .findFirst();
    }

    List<Attachment> admittedOn(NodePlacement lane) {
        return attachments.stream()
                .filter(each -> each.admitted && each.spec.node().equals(lane.node()))
                .toList();
    }

    /** Those that the lane should be up for. */
    List<Attachment> wantedOn(NodePlacement lane) {
        return lane.rebuilding
                ? List.of()
                : admittedOn(lane).stream().filter(Attachment::wanted).toList();
    }

    Stream<Effect> mountEffects(NodePlacement lane) {
        return Stream.concat(Stream.of(lane.stage), admittedOn(lane).stream().map(each -> each.target));
    }

    Stream<Effect> nodeEffects(NodePlacement lane) {
        return Stream.concat(mountEffects(lane), Stream.ofNullable(lane.growth));
    }

    Stream<Effect> controllerEffects() {
        return Stream.concat(storage.effects(), lanes.values().stream().map(lane -> lane.controller));
    }

    boolean hasEffects(NodePlacement lane) {
        return lane.flight != null
                || lane.controller.needsUndo()
                || mountEffects(lane).anyMatch(Effect::needsUndo);
    }

    VolumeOnNode site(NodePlacement lane) {
        PlacementTerms placement = requireNonNull(lane.placement);
        return new VolumeOnNode(
                id,
                requireNonNull(storage.externalId),
                placement.dataDir(),
                lane.bootId,
                placement.stages(),
                spec().mount(),
                spec().credentials());
    }

    /** The running step of a lane, or of the volume itself. */
    Optional<Task> running(@Nullable NodePlacement lane) {
        RunningStep flight = lane == null ? storage.flight : lane.flight;
        return flight == null
                ? Optional.empty()
                : Optional.of(
                        new Task(flight.kind(), lane, withUid(flight.uid()).orElse(null)));
    }

    Stream<RunningStep> flights() {
        return Stream.concat(
                Stream.ofNullable(storage.flight),
                lanes.values().stream().flatMap(lane -> Stream.ofNullable(lane.flight)));
    }

    Callee callee(Task task) {
        return new Callee(task.kind().side(), plugin(), task.node());
    }
}
