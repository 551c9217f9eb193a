package berth.workflows.message;

import berth.workflows.info.NodeInfo;

/** What a node tells a volume that claims it. {@code slotFor} is the serial of the claim that has a slot, or 0. */
public record NodeUpdate(NodeInfo info, long slotFor) {}
