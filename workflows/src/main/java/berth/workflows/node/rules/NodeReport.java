package berth.workflows.node.rules;

import berth.model.Ordered;
import berth.model.id.PluginName;
import berth.workflows.info.NodePlugin;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What a node's worker says when it starts, when something changes, and when it has been out of touch.
 *
 * @param workerId belongs to the data folder, so it outlives the process
 * @param presentSince differs after each start and each absence
 * @param checksMounts false from a 0.1.0 worker
 * @param warnings what the worker cannot do on this host
 */
public record NodeReport(
        String workerId,
        String dataDir,
        String bootId,
        Instant presentSince,
        Map<PluginName, NodePlugin> plugins,
        boolean checksMounts,
        List<String> warnings) {
    /** In a report that was rebuilt from volumes. */
    public static final String UNKNOWN_WORKER = "";

    public NodeReport {
        plugins = Ordered.copy(plugins);
    }
}
