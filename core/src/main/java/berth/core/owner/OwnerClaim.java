package berth.core.owner;

import berth.core.id.AttachmentName;
import berth.core.id.NodeId;
import berth.core.id.VolumeId;

/** An attachment that an owner holds, or that is about to be asked for in its name. */
public record OwnerClaim(String uid, VolumeId volume, AttachmentName name, NodeId node) {}
