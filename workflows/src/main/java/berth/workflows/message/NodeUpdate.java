package berth.workflows.message;

import berth.workflows.info.ClusterContext;
import berth.workflows.info.NodeInfo;
import org.jspecify.annotations.Nullable;

/**
 * What a node tells a volume that claims it.
 *
 * @param slotFor the serial of the claim that has a slot, or 0
 * @param context absent from 0.1.0's
 */
public record NodeUpdate(
        NodeInfo info, long slotFor, @Nullable ClusterContext context) {}
