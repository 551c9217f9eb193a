package berth.core.volume;

import berth.core.id.AttachmentName;
import berth.core.id.NodeId;
import berth.core.step.Site;

/** One target on one node, for a question to that node's worker. */
public record Inspection(NodeId node, Site site, AttachmentName target) {}
