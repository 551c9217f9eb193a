package berth.worker;

import static java.util.Objects.requireNonNull;

import berth.activities.plugin.PluginConnection;
import berth.model.id.PluginName;
import berth.temporal.Threads;
import berth.workflows.step.StepKind;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The plugins of one worker: those that its flags name, and those that come and go in its folder. */
final class ServedPlugins {
    private static final Logger LOG = LoggerFactory.getLogger(ServedPlugins.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Map<PluginName, PluginFolder.Entry> named;
    private final @Nullable PluginFolder folder;
    private final Map<PluginName, ServedPlugin> served = new ConcurrentSkipListMap<>();

    ServedPlugins(Map<PluginName, Path> sockets, Set<PluginName> nodeOnly, @Nullable Path folder, StepKind.Side side) {
        this.named = Maps.transformEntries(
                sockets, (name, socket) -> new PluginFolder.Entry(requireNonNull(socket), nodeOnly.contains(name)));
        this.folder = folder == null ? null : new PluginFolder(folder, side);
    }

    /** A live view. */
    Map<PluginName, ServedPlugin> byName() {
        return Collections.unmodifiableMap(served);
    }

    /** A live view. */
    Map<PluginName, PluginConnection> connections() {
        return Maps.transformValues(served, ServedPlugin::connection);
    }

    /** Whether it has a folder, though it may have no socket yet, as just after a boot. */
    boolean isInstalled(PluginName plugin) {
        return folder != null && folder.has(plugin);
    }

    /** Serves those that are there now, and follows the folder in the background. */
    void start(WorkerRuntime runtime, BiFunction<PluginName, PluginFolder.Entry, ServedPlugin> serve) {
        refresh(runtime, serve);
        if (folder != null) {
            runtime.runInBackground("plugin-folder", () -> {
                while (Threads.pause(INTERVAL)) {
                    refresh(runtime, serve);
                }
            });
        }
    }

    private void refresh(WorkerRuntime runtime, BiFunction<PluginName, PluginFolder.Entry, ServedPlugin> serve) {
        Map<PluginName, PluginFolder.Entry> present = new TreeMap<>(folder == null ? Map.of() : folder.scan());
        present.putAll(named);
        served.forEach((name, plugin) -> {
            if (present.containsKey(name) ? !plugin.entry().equals(present.get(name)) : !isInstalled(name)) {
                served.remove(name);
                LOG.info("Plugin {} has left {}.", name, plugin.entry().socket());
                runtime.retire(plugin);
            }
        });
        present.keySet().removeAll(served.keySet());
        present.forEach((name, entry) -> {
            ServedPlugin plugin = serve.apply(name, entry);
            served.put(name, plugin);
            runtime.admit(plugin);
        });
    }
}
