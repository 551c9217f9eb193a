package berth.workflows.volume.state;

import berth.model.id.NodeId;
import berth.workflows.effect.Effect;
import berth.workflows.effect.LateCalls;
import berth.workflows.effect.RunningStep;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.NodeClaim;
import berth.workflows.step.StepKind;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What has been done to a volume on one node. Lanes progress independently, one call at a time in each. */
final class NodePlacement {
    NodeInfo info;
    /** The boot that the mounts belong to. A worker's refusal can bring news of it before the node's report does. */
    String bootId;

    @Nullable
    PlacementTerms placement;

    @Nullable
    RunningStep flight;

    final Effect controller = new Effect();
    final Effect stage = new Effect();
    /** Present while the file system here has yet to grow. */
    @Nullable
    Effect growth;

    Map<String, String> publishContext = Map.of();
    /** When the controller last finished a call for this node. */
    @Nullable
    Instant controllerCalledAt;

    final LateCalls lateAtController = new LateCalls();
    final LateCalls lateAtNode = new LateCalls();
    /** The host came back as another machine, so all is undone and done again. */
    boolean rebuilding;
    /** An operator gave up on an undo call here. */
    boolean forced;

    /** What the node was last told. */
    @Nullable
    NodeClaim claim;

    boolean hasSlot;

    @Nullable
    Instant idleSince;

    @JsonCreator
    NodePlacement(@JsonProperty("info") NodeInfo info) {
        this.info = info;
        this.bootId = info.bootId();
    }

    NodeId node() {
        return info.node();
    }

    boolean fenced() {
        return info.standing() == NodeInfo.Standing.FENCED;
    }

    long maxVolumes() {
        return info.plugin() == null ? 0 : info.plugin().maxVolumes();
    }

    LateCalls late(StepKind.Side side) {
        return side == StepKind.Side.NODE ? lateAtNode : lateAtController;
    }

    Optional<Instant> lateUntil(Instant now) {
        return lateAtController.any(now).or(() -> lateAtNode.any(now));
    }
}
