package berth.worker;

import berth.activities.plugin.PluginConnection;
import berth.model.id.ClusterId;
import berth.temporal.EntityClient;
import berth.workflows.message.WorkflowIds;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import java.time.Duration;
import java.util.List;

/** What a worker tells the workflows. While Temporal is unreachable, both methods throw a Refusal and are retried. */
interface Reporter {
    /** Starts the workflows that the worker needs. Called at its start, after each absence, and at each recheck. */
    void register(boolean afterAbsence);

    /** Called often, so it sends nothing unless something has changed. */
    void report();

    /** How often to check that Temporal still has what was reported. */
    default Duration recheck() {
        return Duration.ofMinutes(1);
    }

    /** Returns their states, as they are or as they start. */
    static List<PluginState> ensurePluginWorkflows(
            EntityClient entities, ClusterId cluster, List<PluginConnection> plugins) {
        return plugins.stream()
                .map(plugin -> entities.ensureRunning(
                        PluginWorkflow.TYPE,
                        WorkflowIds.plugin(cluster, plugin.name()),
                        PluginState.class,
                        new PluginState(cluster, plugin.name()),
                        plugin.name()))
                .toList();
    }
}
