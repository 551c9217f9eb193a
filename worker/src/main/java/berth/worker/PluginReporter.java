package berth.worker;

import berth.activities.plugin.PluginConnection;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.spec.PluginSettings;
import berth.temporal.EntityClient;
import berth.temporal.TemporalCalls;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.PluginHealth;
import berth.workflows.message.WorkflowIds;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import java.util.HashMap;
import java.util.Map;

/** Keeps the workflows of a worker's plugins running, and tells each when its controller here changes. */
final class PluginReporter {
    private final ClusterId cluster;
    private final EntityClient entities;
    private final String identity;
    private final Map<PluginName, PluginHealth> reported = new HashMap<>();

    /** As last seen. If a workflow is lost, its settings come back from here. */
    private final Map<PluginName, ControllerInfo> known = new HashMap<>();

    PluginReporter(ClusterId cluster, EntityClient entities, String identity) {
        this.cluster = cluster;
        this.entities = entities;
        this.identity = identity;
    }

    /** Returns its state, as it is or as it starts. */
    PluginState ensureRunning(PluginName plugin) {
        String workflowId = WorkflowIds.plugin(cluster, plugin);
        PluginSettings seen = known.getOrDefault(plugin, ControllerInfo.UNKNOWN).settings();
        PluginState state = entities.ensureRunning(
                PluginWorkflow.TYPE, workflowId, PluginState.class, PluginState.rebuilt(cluster, plugin, seen), plugin);
        if (seen != null && state.info().settings() == null) {
            // A worker that had not seen them rebuilt it first.
            TemporalCalls.run(
                    () -> entities.running(PluginWorkflow.class, workflowId).settingsRecalled(seen));
        }
        known.put(plugin, state.info());
        if (!state.controllerHealth().containsKey(identity)) {
            reported.remove(plugin);
        }
        return state;
    }

    /** What was last seen of it. Its workflow is started if it is new to this worker. */
    ControllerInfo info(PluginName plugin) {
        ControllerInfo last = known.get(plugin);
        return last == null ? ensureRunning(plugin).info() : last;
    }

    void report(PluginConnection controller) {
        PluginName plugin = controller.name();
        PluginHealth health = controller.health().unlessLike(reported.get(plugin));
        if (!health.equals(reported.get(plugin))) {
            info(plugin);
            TemporalCalls.run(() -> entities.running(PluginWorkflow.class, WorkflowIds.plugin(cluster, plugin))
                    .controllerReported(new PluginState.ControllerReport(identity, health)));
            reported.put(plugin, health);
        }
    }

    /** After an absence, a report resumes the work that waited for this worker. */
    void reportAllAgain() {
        reported.clear();
    }
}
