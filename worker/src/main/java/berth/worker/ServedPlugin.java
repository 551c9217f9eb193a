package berth.worker;

import berth.activities.plugin.PluginConnection;
import io.temporal.worker.WorkerFactory;

/**
 * A plugin as one worker serves it.
 *
 * @param controller on a node, the same socket as a controller; it is started only if the plugin is node-local
 * @param pollers its own, since a factory takes no new task queue once it has started
 */
record ServedPlugin(
        PluginFolder.Entry entry, PluginConnection connection, PluginConnection controller, WorkerFactory pollers) {}
