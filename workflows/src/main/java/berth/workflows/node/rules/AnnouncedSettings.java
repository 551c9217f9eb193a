package berth.workflows.node.rules;

import static java.util.Objects.requireNonNullElse;

import berth.model.id.PluginName;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.ClusterSettings;
import berth.workflows.info.ControllerInfo;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The last changes to the cluster's and the plugins' settings, kept for volumes whose claims come after them. */
public final class AnnouncedSettings {
    private @Nullable ClusterSettings cluster;
    private final SortedMap<PluginName, ControllerInfo> plugins = new TreeMap<>();

    public void add(ClusterSettings settings) {
        cluster = cluster == null || settings.since().isAfter(cluster.since()) ? settings : cluster;
    }

    public void add(PluginName plugin, ControllerInfo info) {
        plugins.merge(plugin, info, (known, latest) -> latest.isNewerThan(known) ? latest : known);
    }

    /** A part that was never announced is older than any other. */
    public ClusterContext contextFor(PluginName plugin) {
        return new ClusterContext(
                requireNonNullElse(cluster, ClusterSettings.DEFAULTS),
                plugins.getOrDefault(plugin, ControllerInfo.UNKNOWN));
    }
}
