package berth.workflows.message;

import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import java.time.Duration;

/** For the worker's log and metrics: an attach or a detach has ended. */
public record FinishedAttachment(
        VolumeId volume, PluginName plugin, AttachmentName name, NodeId node, Outcome outcome, Duration took) {
    public enum Outcome {
        ATTACHED,
        DETACHED,
        FAILED
    }
}
