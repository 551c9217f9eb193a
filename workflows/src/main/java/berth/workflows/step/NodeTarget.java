package berth.workflows.step;

import berth.model.id.AttachmentName;
import berth.model.id.NodeId;

/** One target on one node, for a question to that node's worker. */
public record NodeTarget(NodeId node, VolumeOnNode site, AttachmentName target) {}
