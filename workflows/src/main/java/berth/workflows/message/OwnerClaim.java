package berth.workflows.message;

import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;

/** An attachment that an owner holds, or that is about to be asked for in its name. */
public record OwnerClaim(String uid, VolumeId volume, AttachmentName name, NodeId node) {}
