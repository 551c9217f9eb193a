package berth.client.docker;

import berth.client.rest.ApiClient;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.PluginSettingsJson;
import berth.model.rest.volume.ClassJson;
import berth.model.rest.volume.VolumeBody;
import berth.model.rest.volume.VolumeBodyBuilder;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Fills in the class, the plugin and the node of a new volume, where its options name none. */
final class VolumeDefaults {
    private final ApiClient api;
    private final String node;
    private final @Nullable String defaultPlugin;
    private final @Nullable String defaultClass;

    VolumeDefaults(ApiClient api, String node, @Nullable String defaultPlugin, @Nullable String defaultClass) {
        this.api = api;
        this.node = node;
        this.defaultPlugin = defaultPlugin;
        this.defaultClass = defaultClass;
    }

    VolumeBody complete(String name, CreateOptions options) {
        VolumeBodyBuilder body = options.body();
        VolumeBody asked = body.build(options.plugin().orElse(null));
        Optional<ClassJson> itsClass = options.has("class")
                ? Optional.ofNullable(asked.className()).map(named -> api.get(ApiRoute.volumeClass(named)))
                : defaultClassFor(asked.plugin());
        String plugin = options.plugin()
                .or(() -> itsClass.map(ClassJson::plugin))
                .or(() -> Optional.ofNullable(defaultPlugin))
                .orElseThrow(() -> new DockerCallException("Volume " + name + " needs a CSI plugin. Name one with"
                        + " -o plugin=NAME or -o class=NAME, or start berth docker-plugin with --default-plugin or"
                        + " --default-class. `berth plugin list` and `berth class list` show them."));
        itsClass.ifPresent(found -> body.className(found.name()));
        if (!options.has("node") && itsClass.map(ClassJson::node).isEmpty()) {
            boolean placed = asked.topology() != null
                    || itsClass.map(ClassJson::topology).isPresent()
                    || asked.externalId() != null
                    || options.has("from-volume");
            body.node(needsThisNode(plugin, placed) ? node : null);
        }
        return body.labels(Map.of(VolumeLabels.CREATED_ON, node)).build(plugin);
    }

    /** A class's parameters and secrets are for its own driver, so a volume of another plugin does not take them. */
    private Optional<ClassJson> defaultClassFor(@Nullable String plugin) {
        return Optional.ofNullable(defaultClass)
                .map(name -> api.find(ApiRoute.volumeClass(name))
                        .orElseThrow(() -> new DockerCallException("Cluster " + api.cluster() + " has no class " + name
                                + ", which is this host's --default-class. Make it with `berth class create`, or name"
                                + " another with -o class=NAME.")))
                .filter(found -> plugin == null || found.plugin() == null || plugin.equals(found.plugin()));
    }

    /** Whether the driver could otherwise make the volume where this host cannot reach it. */
    private boolean needsThisNode(String plugin, boolean placed) {
        // An API of 0.1.0 has no settings, and refuses a volume that names a node.
        Optional<PluginSettingsJson> settings = api.find(ApiRoute.pluginSettings(plugin));
        return settings.isPresent()
                && (Boolean.TRUE.equals(settings.get().nodeLocal()) || (!placed && hasTopologyHere(plugin)));
    }

    private boolean hasTopologyHere(String plugin) {
        return api.find(ApiRoute.node(node)).stream()
                .flatMap(found -> found.plugins().stream())
                .anyMatch(each -> each.name().equals(plugin)
                        && each.topology() != null
                        && !each.topology().isEmpty());
    }
}
