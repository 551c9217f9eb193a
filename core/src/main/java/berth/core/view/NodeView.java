package berth.core.view;

import berth.core.id.NodeId;
import berth.core.id.PluginName;
import berth.core.id.VolumeId;
import berth.core.node.NodePlugin;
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
