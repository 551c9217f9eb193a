package berth.workflows.volume.state;

import berth.model.Ordered;
import berth.model.csi.Feature;
import berth.model.id.CsiNodeId;
import berth.model.id.NodeId;
import berth.workflows.effect.Effect;
import berth.workflows.effect.Fact;
import berth.workflows.effect.LateCalls;
import berth.workflows.effect.RunningStep;
import berth.workflows.entity.Tracked;
import berth.workflows.info.NodeInfo;
import berth.workflows.ledger.PlacementTerms;
import berth.workflows.message.NodeClaim;
import berth.workflows.step.StepKind;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What has been done to a volume on one node. Nodes progress independently, one call at a time on each. A transition
 * that notes no change is either derived from the rest, or reaches the memo with the step that follows it.
 */
public final class NodePlacement extends Tracked {
    private NodeInfo info;
    /** The boot that the mounts belong to. A worker's refusal can tell of a reboot before the node's report does. */
    private String bootId;

    @JsonProperty("placement")
    private @Nullable PlacementTerms terms;

    @JsonProperty("flight")
    private @Nullable RunningStep running;

    private final Effect controller = new Effect();
    private final Effect stage = new Effect();
    private @Nullable Effect growth;
    private Map<String, String> publishContext = Map.of();
    private @Nullable Instant controllerCalledAt;
    private final LateCalls lateAtController = new LateCalls();
    private final LateCalls lateAtNode = new LateCalls();
    private boolean rebuilding;
    private boolean restaging;
    private boolean hadWriter;
    private @Nullable Instant bootedAt;

    /** The boot in which the volume was published here, if another host has since taken the node's name. */
    private @Nullable String replacedBoot;

    /** An operator gave up on an undo call here. */
    private boolean forced;

    private @Nullable NodeClaim claim;
    private boolean hasSlot;
    private @Nullable Instant idleSince;

    @JsonCreator
    NodePlacement(@JsonProperty("info") NodeInfo info) {
        this.info = info;
        this.bootId = info.bootId();
    }

    public NodeInfo info() {
        return info;
    }

    public NodeId node() {
        return info.node();
    }

    public String bootId() {
        return bootId;
    }

    /** Absent while nothing is done or wanted here. */
    public @Nullable PlacementTerms terms() {
        return terms;
    }

    /** The ID that the controller is, or was, told to publish to. */
    public @Nullable CsiNodeId publishedAs() {
        return terms == null ? null : terms.csiNodeId();
    }

    public @Nullable RunningStep running() {
        return running;
    }

    /** Whether the controller has published the volume to the node. */
    public Effect controller() {
        return controller;
    }

    /** Whether it is staged there. */
    public Effect stage() {
        return stage;
    }

    /** Present while the file system here has yet to grow. */
    public @Nullable Effect growth() {
        return growth;
    }

    public Map<String, String> publishContext() {
        return publishContext;
    }

    public boolean controllerCalledAfter(Instant time) {
        return controllerCalledAt != null && controllerCalledAt.isAfter(time);
    }

    public LateCalls late(StepKind.Side side) {
        return side == StepKind.Side.NODE ? lateAtNode : lateAtController;
    }

    public Optional<Instant> lateUntil(Instant now) {
        return lateAtController.any(now).or(() -> lateAtNode.any(now));
    }

    /** The host came back as another machine, so all is undone and done again. */
    public boolean rebuilding() {
        return rebuilding;
    }

    /** The staging mount is dead, so it and every target are undone and done again. */
    public boolean restaging() {
        return restaging;
    }

    /** Its stage and the controller's publish have served a writer, and stay writable after it. */
    public boolean hadWriter() {
        return hadWriter;
    }

    /** When a reboot was last heard of. */
    public @Nullable Instant bootedAt() {
        return bootedAt;
    }

    /** The host that has the volume is not the one that serves the node now. Only a fence frees it. */
    public boolean onFormerHost() {
        return replacedBoot != null;
    }

    /** What the node was last told. */
    public @Nullable NodeClaim claim() {
        return claim;
    }

    public boolean hasSlot() {
        return hasSlot;
    }

    public @Nullable Instant idleSince() {
        return idleSince;
    }

    public boolean fenced() {
        return info.standing() == NodeInfo.Standing.FENCED;
    }

    public long maxVolumes() {
        return info.plugin() == null ? 0 : info.plugin().maxVolumes();
    }

    public void nodeChanged(NodeInfo latest) {
        String boot = replacedBoot == null ? info.bootId() : replacedBoot;
        replacedBoot = terms != null && latest.replacedBoots().contains(boot) ? boot : null;
        info = latest;
        changed();
    }

    public void freeze(PlacementTerms frozen) {
        terms = frozen;
    }

    /** Nothing is left to undo, so the next call may use what is known by then. */
    public void unfreeze() {
        terms = null;
        growth = null;
        publishContext = Map.of();
        rebuilding = false;
        hadWriter = false;
        replacedBoot = null;
    }

    public void restage(boolean owed) {
        restaging = owed;
    }

    public void servesWriter() {
        hadWriter = true;
    }

    public void controllerPublished(Map<String, String> context) {
        publishContext = Ordered.copy(context);
    }

    /** A stray becomes an effect that nobody wants, so that the usual rule undoes it. */
    public void adoptStray(PlacementTerms stray) {
        terms = stray;
        controller.set(Fact.MAYBE);
        changed();
    }

    public void rebuild() {
        rebuilding = true;
        changed();
    }

    public void oweGrowth() {
        if (growth == null && info.plugin() != null && info.plugin().has(Feature.EXPAND_VOLUME)) {
            growth = new Effect();
        }
    }

    public void growthEnded(boolean owedAgain) {
        growth = owedAgain ? new Effect() : null;
        changed();
    }

    /** An operator has given up on the call that would undo {@code effect}. */
    public void forcePast(Effect effect) {
        effect.set(Fact.NO);
        forced = true;
        changed();
    }

    public void slotGranted(long serial) {
        hasSlot |= claim != null && claim.serial() == serial;
    }

    public void used(boolean inUse, Instant now) {
        idleSince = inUse ? null : idleSince == null ? now : idleSince;
    }

    /** After a recovery it is not known what the node has heard. */
    public void forgetClaim() {
        claim = null;
        idleSince = null;
        changed();
    }

    void claimed(NodeClaim sent) {
        claim = sent;
        hasSlot = sent.slot() == NodeClaim.Slot.HELD;
        changed();
    }

    /** Returns whether an undo call was forced since the claim. */
    boolean left() {
        boolean wasForced = forced;
        claim = null;
        forced = false;
        hasSlot = false;
        changed();
        return wasForced;
    }

    void booted(String newBootId, Instant now) {
        bootId = newBootId;
        bootedAt = now;
    }

    void run(@Nullable RunningStep step) {
        running = step;
    }

    void controllerAnswered(Instant now) {
        controllerCalledAt = now;
    }
}
