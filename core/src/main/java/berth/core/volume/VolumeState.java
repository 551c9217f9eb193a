package berth.core.volume;

import static java.util.Objects.requireNonNull;

import berth.core.Problem;
import berth.core.id.ClusterId;
import berth.core.id.CsiNodeId;
import berth.core.id.ExternalVolumeId;
import berth.core.id.Id;
import berth.core.id.NodeId;
import berth.core.id.PluginName;
import berth.core.id.VolumeId;
import berth.core.plugin.ControllerInfo;
import berth.core.plugin.Surroundings;
import berth.core.step.Callee;
import berth.core.step.Effect;
import berth.core.step.Flight;
import berth.core.step.Site;
import berth.core.step.Window;
import berth.core.text.Names;
import berth.core.view.AttachmentView;
import berth.core.view.Observation;
import berth.core.view.Phase;
import berth.core.view.VolumeView;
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

    final Storage storage;
    Surroundings surroundings;
    /** In the order of their requests. */
    final List<Attachment> attachments = new ArrayList<>();

    final SortedMap<NodeId, Lane> lanes = new TreeMap<>();
    long claims;
    boolean awaitingController;

    @JsonCreator
    VolumeState(
            @JsonProperty("cluster") ClusterId cluster,
            @JsonProperty("id") VolumeId id,
            @JsonProperty("uid") String uid,
            @JsonProperty("storage") Storage storage,
            @JsonProperty("surroundings") Surroundings surroundings) {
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
        return new Views(this, seen).volume();
    }

    public Optional<AttachmentView> attachment(String attachmentUid, Observation seen) {
        return withUid(attachmentUid).map(new Views(this, seen)::attachment);
    }

    /** Why the creation (change 0), or a change no older than {@code change}, was refused. */
    public Optional<Problem> refusalSince(long change) {
        return storage.refusedChange >= change ? Optional.ofNullable(storage.refusal) : Optional.empty();
    }

    /** The uids of the attachments that a DELETE covers: not those asked for after it. */
    public List<String> coveredBy(DetachRequest request) {
        Instant bound = request.stamp().sentAt().plus(Window.CLOCK_SKEW);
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
    public List<Inspection> mounts() {
        Map<NodeId, Inspection> mounts = new TreeMap<>();
        attachments.stream()
                .filter(each -> each.ready)
                .forEach(each -> mounts.putIfAbsent(
                        each.spec.node(), new Inspection(each.spec.node(), site(laneOf(each)), each.name)));
        return List.copyOf(mounts.values());
    }

    public boolean usesNode(NodeId node) {
        Lane lane = lanes.get(node);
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

    Lane laneOf(Attachment attachment) {
        return requireNonNull(lanes.get(attachment.spec.node()));
    }

    Optional<Attachment> withUid(@Nullable String attachmentUid) {
        return attachments.stream()
                .filter(each -> each.uid.equals(attachmentUid))
                .findFirst();
    }

    List<Attachment> admittedOn(Lane lane) {
        return attachments.stream()
                .filter(each -> each.admitted && each.spec.node().equals(lane.node()))
                .toList();
    }

    /** Those that the lane should be up for. */
    List<Attachment> wantedOn(Lane lane) {
        return lane.rebuilding
                ? List.of()
                : admittedOn(lane).stream().filter(Attachment::wanted).toList();
    }

    Stream<Effect> mountEffects(Lane lane) {
        return Stream.concat(Stream.of(lane.stage), admittedOn(lane).stream().map(each -> each.target));
    }

    Stream<Effect> nodeEffects(Lane lane) {
        return Stream.concat(mountEffects(lane), Stream.ofNullable(lane.growth));
    }

    Stream<Effect> controllerEffects() {
        return Stream.concat(storage.effects(), lanes.values().stream().map(lane -> lane.controller));
    }

    boolean hasEffects(Lane lane) {
        return lane.flight != null
                || lane.controller.needsUndo()
                || mountEffects(lane).anyMatch(Effect::needsUndo);
    }

    Site site(Lane lane) {
        Placement placement = requireNonNull(lane.placement);
        return new Site(
                id,
                requireNonNull(storage.externalId),
                placement.dataDir(),
                lane.bootId,
                placement.stages(),
                spec().mount(),
                spec().credentials());
    }

    /** The running step of a lane, or of the volume itself. */
    Optional<Task> running(@Nullable Lane lane) {
        Flight flight = lane == null ? storage.flight : lane.flight;
        return flight == null
                ? Optional.empty()
                : Optional.of(
                        new Task(flight.kind(), lane, withUid(flight.uid()).orElse(null)));
    }

    Stream<Flight> flights() {
        return Stream.concat(
                Stream.ofNullable(storage.flight),
                lanes.values().stream().flatMap(lane -> Stream.ofNullable(lane.flight)));
    }

    Callee callee(Task task) {
        return new Callee(task.kind().side(), plugin(), task.node());
    }
}
