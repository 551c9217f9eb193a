package berth.core.volume;

import berth.core.Stamp;
import berth.core.id.AttachmentName;
import berth.core.id.PluginName;
import berth.core.node.NodeInfo;
import berth.core.plugin.Surroundings;

/** A PUT of an attachment. {@code uid} becomes the attachment's, if this makes one; {@code node} speaks of {@code plugin}. */
public record AttachRequest(
        AttachmentName name,
        String uid,
        AttachmentWish wish,
        PluginName plugin,
        NodeInfo node,
        Surroundings surroundings,
        Stamp stamp) {}
