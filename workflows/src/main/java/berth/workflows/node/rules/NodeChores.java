package berth.workflows.node.rules;

import berth.workflows.activity.ActivityLink;
import berth.workflows.activity.FenceActivities;
import berth.workflows.activity.Step;
import berth.workflows.entity.Chore;
import berth.workflows.step.Call;
import berth.workflows.step.StepKind;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The steps of a node's chores. */
final class NodeChores {
    private static final ActivityLink<?, Call.AboutNode, ?> FENCE_COMMAND =
            new ActivityLink<>(StepKind.FENCE_COMMAND, FenceActivities.class, fencing -> fencing::runFenceCommand);
    private static final ActivityLink<?, Call.AboutNode, ?> FIND_CLAIMS =
            ActivityLink.inCluster(StepKind.FIND_CLAIMS, cluster -> cluster::findClaims);

    private NodeChores() {}

    /** {@code fencedAt} is when the fence was last asked for. */
    static Optional<Step> begin(NodeState node, @Nullable Instant fencedAt, Instant now) {
        return begin(node.claimSearch(), FIND_CLAIMS, node, null, now)
                .or(() -> begin(node.fenceCommand(), FENCE_COMMAND, node, fencedAt, now));
    }

    private static Optional<Step> begin(
            Chore chore,
            ActivityLink<?, Call.AboutNode, ?> activity,
            NodeState node,
            @Nullable Instant askedAt,
            Instant now) {
        return chore.begin(
                now,
                (window, retry) -> activity.step(
                        new Call.AboutNode(window.asked(askedAt), node.cluster(), node.name()),
                        null,
                        node.name(),
                        retry));
    }
}
