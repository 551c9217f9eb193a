package berth.workflows.volume.plan;

import berth.model.csi.AccessMode;
import berth.model.csi.Capability;
import berth.model.csi.Feature;
import berth.model.csi.Segments;
import berth.model.id.NodeId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.spec.AttachmentOptions;
import berth.model.spec.AttachmentSpec;
import berth.workflows.entity.Change;
import berth.workflows.info.NodeInfo;
import berth.workflows.info.NodePlugin;
import berth.workflows.ledger.PlacementTerms;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.WaitingFor;
import berth.workflows.volume.request.AttachRequest;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Who may attach, and whose turn it is. This is what keeps a single-writer volume off a second node. */
public final class Admission {
    /** Each attachment is in the state, which Temporal limits to 2 MB. */
    static final int MOST_ATTACHMENTS = 256;

    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);

    private Admission() {}

    /** The attachment that a request repeats. Throws if one of that name is wanted with other settings. */
    public static Optional<Attachment> repeated(VolumeState state, AttachRequest request) {
        return state.withUid(request.uid())
                .or(() -> state.attachments().stream()
                        .filter(each -> each.wanted() && each.name().equals(request.name()))
                        .findFirst()
                        .map(existing -> requireSame(state, existing, request.options())));
    }

    /** The settings of a new attachment. Throws {@link Refusal} if it cannot be accepted. */
    public static AttachmentSpec accept(VolumeState state, AttachRequest request) {
        state.requireAlive();
        state.revert().requireNone(state.id(), "attach it");
        NodeInfo node = newest(state, request.node());
        node.requireOpen(state.plugin());
        node.requireNewEnough(state.spec(), state.context().plugin());
        outsideTopology(state, node).ifPresent(why -> {
            throw ProblemCode.OUTSIDE_TOPOLOGY.refusal("%s", why);
        });
        if (state.attachments().size() >= MOST_ATTACHMENTS) {
            throw ProblemCode.TOO_MANY.refusal(
                    "Volume %s has %d attachments, which is the limit. Delete some, failed ones included.",
                    state.id(), MOST_ATTACHMENTS);
        }
        AttachmentSpec spec = choose(state, request.options());
        Optional<Attachment> holder = state.attachments().stream()
                .filter(other -> !spec.queue() && other.wanted() && conflicts(state, spec, other))
                .findFirst();
        if (holder.isPresent()) {
            throw ProblemCode.VOLUME_IN_USE.refusal(
                    "Volume %s is held by %s, as %s. Detach that first, or queue to wait for it (--queue).",
                    state.id(), holder.get(), holder.get().spec().capability());
        }
        return spec;
    }

    /** Why an accepted attachment's turn has not come. Turns go in the order of the requests. */
    public static Optional<Blocker> blocker(VolumeState state, Attachment waiting) {
        Attachment earlier = ahead(state, waiting).orElse(null);
        if (earlier != null) {
            String format = !earlier.admitted()
                    ? "Volume %s is promised first to %s."
                    : earlier.leaving() ? "Volume %s is held by %s, which is detaching." : "Volume %s is held by %s.";
            return Optional.of(new Blocker(WaitingFor.VOLUME, format.formatted(state.id(), earlier)));
        }
        Optional<NodePlacement> writable = writableElsewhere(state, waiting.spec());
        if (writable.isPresent()) {
            return Optional.of(new Blocker(
                    WaitingFor.VOLUME,
                    "Volume %s is still published read-write to node %s, and has one writer at a time. Detach its readers there."
                            .formatted(state.id(), writable.get().node())));
        }
        boolean spansNodes = waiting.spec().capability().accessMode().spansNodes();
        return state.placements().stream()
                .filter(placement -> placement.controller().needsUndo()
                        && state.admittedOn(placement).isEmpty())
                .filter(stray -> !spansNodes || stray.node().equals(waiting.node()))
                .findFirst()
                .map(stray -> new Blocker(
                        WaitingFor.VOLUME,
                        "Volume %s is being detached from node %s, where berth has no record of it."
                                .formatted(state.id(), stray.node())));
    }

    /** The first attachment that must go before this one can have its turn. */
    public static Optional<Attachment> ahead(VolumeState state, Attachment waiting) {
        return state.attachments().stream()
                .takeWhile(earlier -> !earlier.equals(waiting))
                .filter(earlier -> !earlier.failed()
                        && (earlier.name().equals(waiting.name()) || conflicts(state, waiting.spec(), earlier)))
                .findFirst();
    }

    public static Optional<String> outsideTopology(VolumeState state, NodeInfo node) {
        NodeId home = state.home();
        if (home != null && !home.equals(node.node())) {
            return Optional.of(
                    "Volume %s is node-local and lives on node %s, so node %s cannot reach it. Attach it there."
                            .formatted(state.id(), home, node.node()));
        }
        NodePlugin plugin = node.plugin();
        List<Segments> reach = state.storage().topology();
        if (reach.isEmpty()
                || plugin == null
                || plugin.identity() == null
                || !plugin.has(Feature.VOLUME_ACCESSIBILITY_CONSTRAINTS)) {
            return Optional.empty();
        }
        Segments place = plugin.identity().topology();
        return reach.stream().anyMatch(entry -> entry.contains(place))
                ? Optional.empty()
                : Optional.of("Node %s is at %s, and volume %s can be reached only from %s. Use a node there."
                        .formatted(node.node(), place, state.id(), reach));
    }

    /** Readers that shared a node with the last writer keep its stage and the controller's publish, which are writable. */
    private static Optional<NodePlacement> writableElsewhere(VolumeState state, AttachmentSpec spec) {
        if (!state.rules().has(Change.ONE_WRITABLE_NODE)
                || spec.readOnly()
                || spec.capability().accessMode() != AccessMode.MULTI_NODE_SINGLE_WRITER) {
            return Optional.empty();
        }
        return state.placements().stream()
                .filter(placement -> {
                    PlacementTerms terms = placement.terms();
                    boolean atController = terms != null
                            && terms.csiNodeId() != null
                            && !terms.readOnly()
                            && state.controller().has(Feature.PUBLISH_READONLY);
                    return !placement.node().equals(spec.node()) && (placement.hadWriter() || atController);
                })
                .findFirst();
    }

    private static NodeInfo newest(VolumeState state, NodeInfo carried) {
        return state.placementOn(carried.node())
                .map(NodePlacement::info)
                .filter(known -> known.version() > carried.version())
                .orElse(carried);
    }

    static boolean conflicts(VolumeState state, AttachmentSpec spec, Attachment other) {
        AccessMode mode = spec.capability().accessMode();
        boolean sameNode = spec.node().equals(other.node());
        if (!spec.capability().equals(other.spec().capability())
                || !(sameNode ? mode.sharesNode() : mode.spansNodes())) {
            return true;
        }
        if (mode != AccessMode.MULTI_NODE_SINGLE_WRITER || spec.readOnly()) {
            return false;
        }
        PlacementTerms there = state.placementOf(other).terms();
        return sameNode
                ? other.admitted() && there != null && there.readOnly()
                : !other.spec().readOnly();
    }

    private static AttachmentSpec choose(VolumeState state, AttachmentOptions options) {
        List<Capability> fitting = state.spec().capabilities().stream()
                .filter(each -> fits(each, options)
                        && (each.accessMode().allowsWriting() || !Boolean.FALSE.equals(options.readOnly())))
                .toList();
        if (fitting.isEmpty()) {
            throw ProblemCode.MISSING_CAPABILITY.refusal(
                    "Volume %s has no capability that fits this accessMode, accessType and readOnly. It has: %s.",
                    state.id(), state.spec().capabilities());
        }
        // Unless told to, nobody gets read-only access to a volume that can be written.
        boolean writes = !Boolean.TRUE.equals(options.readOnly())
                && fitting.stream().anyMatch(each -> each.accessMode().allowsWriting());
        Stream<Capability> inUse = state.attachments().stream()
                .filter(Attachment::wanted)
                .map(each -> each.spec().capability())
                .filter(fitting::contains);
        Capability capability = Stream.concat(inUse, fitting.stream())
                .filter(each -> !writes || each.accessMode().allowsWriting())
                .findFirst()
                .orElseThrow();
        Duration timeout = options.timeout() == null && !options.queue() ? DEFAULT_TIMEOUT : options.timeout();
        return new AttachmentSpec(options.node(), !writes, options.owner(), options.queue(), timeout, capability);
    }

    private static boolean fits(Capability capability, AttachmentOptions options) {
        return (options.accessMode() == null || options.accessMode() == capability.accessMode())
                && (options.accessType() == null || options.accessType() == capability.accessType());
    }

    /** How long a request is willing to wait is no setting of the attachment, so queue and timeout may differ. */
    private static Attachment requireSame(VolumeState state, Attachment existing, AttachmentOptions options) {
        AttachmentSpec spec = existing.spec();
        boolean readOnly =
                options.readOnly() == null ? !spec.capability().accessMode().allowsWriting() : options.readOnly();
        if (spec.node().equals(options.node())
                && Objects.equals(spec.owner(), options.owner())
                && spec.readOnly() == readOnly
                && fits(spec.capability(), options)) {
            return existing;
        }
        throw ProblemCode.ATTACHMENT_CONFLICT.refusal(
                "Volume %s already has %s (%s, %s, %s). Detach it first, or use another name.",
                state.id(),
                existing,
                spec.capability(),
                spec.readOnly() ? "read-only" : "writable",
                spec.owner() == null ? "no owner" : "owner " + spec.owner());
    }
}
