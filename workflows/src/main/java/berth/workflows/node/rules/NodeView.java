package berth.workflows.node.rules;

import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.workflows.info.NodePlugin;
import berth.workflows.progress.Progress;
import java.util.List;
import java.util.Map;

/**
 * A node as users see it.
 *
 * @param volumes those that use it, or did within the last minute
 * @param settled no drain, fence, clean-up or deletion is under way
 */
public record NodeView(
        NodeId name,
        State state,
        Map<PluginName, NodePlugin> plugins,
        List<VolumeId> volumes,
        boolean settled,
        Progress progress,
        List<String> warnings) {
    public enum State {
        READY,
        UNREACHABLE,
        DRAINING,
        FENCED,
        DELETED
    }
}
