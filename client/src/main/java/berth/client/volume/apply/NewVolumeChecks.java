package berth.client.volume.apply;

import berth.client.rest.ApiClient;
import berth.client.rest.ApiRoute;
import berth.model.csi.Feature;
import berth.model.rest.cluster.PluginSettingsJson;
import berth.model.rest.volume.VolumeJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds what the API would refuse of new volumes, taken in the order of their PUTs, before it asked the driver. */
final class NewVolumeChecks {
    private final ApiClient api;
    private final Set<String> madeEarlier = new HashSet<>();
    private final Map<String, Boolean> nodeLocal = new HashMap<>();
    private @Nullable List<VolumeJson> volumes;

    NewVolumeChecks(ApiClient api) {
        this.api = api;
    }

    List<Difference> refusals(String id, ShownFields wanted, ControllerLimits controller) {
        List<Difference> found = new ArrayList<>();
        String plugin = controller.plugin().name();
        neededFeatures(wanted)
                .forEach((field, feature) ->
                        controller.lack(feature).ifPresent(why -> found.add(Difference.refusal(field, why))));
        holderOf(plugin, wanted.get("externalId"))
                .ifPresent(holder -> found.add(Difference.refusal("externalId", "Volume " + holder + " has it.")));
        String node = wanted.get("node");
        if (node != null && api.find(ApiRoute.node(node)).isEmpty()) {
            found.add(missing("node", "node " + node));
        } else if (node == null && nodeLocal.computeIfAbsent(plugin, this::isNodeLocal)) {
            found.add(Difference.refusal("node", "Plugin " + plugin + " is node-local, so a volume needs one."));
        }
        String volume = wanted.get("source.volume");
        if (volume != null
                && !madeEarlier.contains(volume)
                && api.find(ApiRoute.volume(volume)).isEmpty()) {
            found.add(missing("source.volume", "volume " + volume));
        }
        String snapshot = wanted.get("source.snapshot");
        if (snapshot != null && api.find(ApiRoute.snapshot(snapshot)).isEmpty()) {
            found.add(missing("source.snapshot", "snapshot " + snapshot));
        }
        if (found.isEmpty()) {
            madeEarlier.add(id);
        }
        return found;
    }

    Difference missing(String field, String thing) {
        return Difference.refusal(field, "Cluster " + api.cluster() + " has no " + thing + ".");
    }

    private static Map<String, Feature> neededFeatures(ShownFields wanted) {
        Map<String, Feature> needed = new TreeMap<>(Map.of("mutableParameters", Feature.MODIFY_VOLUME));
        if (!wanted.has("externalId")) {
            needed.put("plugin", Feature.CREATE_DELETE_VOLUME);
            needed.put("topology", Feature.VOLUME_ACCESSIBILITY_CONSTRAINTS);
            boolean restores = wanted.has("source.snapshot") || wanted.has("source.externalSnapshot");
            needed.put("source", restores ? Feature.CREATE_DELETE_SNAPSHOT : Feature.CLONE_VOLUME);
        }
        needed.keySet().removeIf(field -> !wanted.has(field));
        return needed;
    }

    private boolean isNodeLocal(String plugin) {
        return api.find(ApiRoute.pluginSettings(plugin))
                .map(PluginSettingsJson::nodeLocal)
                .orElse(false);
    }

    private Optional<String> holderOf(String plugin, @Nullable String externalId) {
        if (externalId == null) {
            return Optional.empty();
        }
        if (volumes == null) {
            volumes = api.list(ApiRoute.volumes());
        }
        return volumes.stream()
                .filter(each -> plugin.equals(each.plugin()) && externalId.equals(each.externalId()))
                .map(VolumeJson::id)
                .findFirst();
    }
}
