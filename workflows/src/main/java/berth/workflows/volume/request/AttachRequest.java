package berth.workflows.volume.request;

import berth.model.id.AttachmentName;
import berth.model.id.PluginName;
import berth.model.spec.AttachmentOptions;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.Stamp;
import com.fasterxml.jackson.annotation.JsonProperty;

/** A PUT of an attachment. {@code uid} becomes the attachment's, if this makes one; {@code node} was read for {@code plugin}. */
public record AttachRequest(
        AttachmentName name,
        String uid,
        @JsonProperty("wish") AttachmentOptions options,
        PluginName plugin,
        NodeInfo node,
        @JsonProperty("surroundings") ClusterContext context,
        Stamp stamp) {}
