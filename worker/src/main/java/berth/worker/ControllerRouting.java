package berth.worker;

import berth.activities.plugin.PluginConnection;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.Liveness;
import berth.temporal.TemporalCalls;
import berth.temporal.Threads;
import berth.workflows.message.WorkflowIds;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.step.TaskQueues;
import io.temporal.worker.WorkerFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Stops taking a controller's calls while its socket here is unhealthy and another worker's is healthy. */
final class ControllerRouting {
    private static final Duration INTERVAL = Duration.ofMillis(250);
    private static final Duration RECHECK = Duration.ofSeconds(2);

    private final ClusterId cluster;
    private final EntityClient entities;
    private final String identity;
    private final ServedPlugins plugins;

    ControllerRouting(ClusterId cluster, EntityClient entities, String identity, ServedPlugins plugins) {
        this.cluster = cluster;
        this.entities = entities;
        this.identity = identity;
        this.plugins = plugins;
    }

    /** Returns when the thread is interrupted. */
    void run() {
        Map<PluginName, Instant> askedAt = new HashMap<>();
        while (Threads.pause(INTERVAL)) {
            plugins.byName().forEach((name, served) -> {
                PluginConnection plugin = served.connection();
                WorkerFactory poller = served.pollers();
                if (plugin.health().healthy()) {
                    route(plugin, poller, false);
                } else if (askedAt.getOrDefault(name, Instant.MIN).plus(RECHECK).isBefore(Instant.now())) {
                    // With no healthy one anywhere it keeps taking calls, so that their failures say what is wrong.
                    route(plugin, poller, anotherIsHealthy(plugin.name()));
                    askedAt.put(name, Instant.now());
                }
            });
        }
    }

    private static void route(PluginConnection plugin, WorkerFactory poller, boolean toOthers) {
        if (toOthers) {
            poller.suspendPolling(); // Each time, since it does nothing until the worker has begun to poll.
        } else if (plugin.yields()) {
            poller.resumePolling();
        }
        plugin.yieldToOthers(toOthers);
    }

    private boolean anotherIsHealthy(PluginName plugin) {
        try {
            List<String> others = TemporalCalls.within(
                            RECHECK, () -> entities.living(WorkflowIds.plugin(cluster, plugin), PluginState.class))
                    .stream()
                    .flatMap(found -> found.state().controllerHealth().entrySet().stream())
                    .filter(each -> each.getValue() && !each.getKey().equals(identity))
                    .map(Map.Entry::getKey)
                    .toList();
            Liveness liveness = others.isEmpty() ? null : entities.liveness(cluster);
            return liveness != null
                    && others.stream().anyMatch(other -> liveness.alive(TaskQueues.controller(cluster, plugin), other));
        } catch (Refusal temporalUnreachable) {
            return false;
        }
    }
}
