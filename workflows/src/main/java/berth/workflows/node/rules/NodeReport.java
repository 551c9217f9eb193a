package berth.workflows.node.rules;

import berth.model.Ordered;
import berth.model.id.PluginName;
import berth.workflows.info.NodePlugin;
import java.time.Instant;
import java.util.Map;

/**
 * What a node's worker says when it starts, when something changes, and when it has been out of touch.
 *
 * @param workerId belongs to the data folder, so it outlives the process
 * @param presentSince differs after each start and each absence
 */
public record NodeReport(
        String workerId, String dataDir, String bootId, Instant presentSince, Map<PluginName, NodePlugin> plugins) {
    public NodeReport {
        plugins = Ordered.copy(plugins);
    }
}
