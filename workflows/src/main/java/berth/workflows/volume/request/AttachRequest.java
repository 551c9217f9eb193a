package berth.workflows.volume.request;

import berth.model.id.AttachmentName;
import berth.model.id.PluginName;
import berth.model.spec.AttachmentOptions;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.Stamp;

/** A PUT of an attachment. {@code uid} becomes the attachment's, if this makes one; {@code node} speaks of {@code plugin}. */
public record AttachRequest(
        AttachmentName name,
        String uid,
        AttachmentOptions wish,
        PluginName plugin,
        NodeInfo node,
        ClusterContext surroundings,
        Stamp stamp) {}
