package berth.client.volume.apply;

import berth.model.csi.Feature;
import berth.model.rest.cluster.PluginJson;
import java.util.Optional;

/** What a plugin's controller is known to lack. Of one that has not answered, nothing is known. */
record ControllerLimits(PluginJson plugin) {
    boolean has(Feature feature) {
        return plugin.controller() != null && plugin.controller().capabilities().contains(feature.name());
    }

    /** The reason to refuse what needs {@code feature}. */
    Optional<String> lack(Feature feature) {
        boolean known = plugin.controller() != null
                && !plugin.controller().capabilities().isEmpty();
        return known && !has(feature)
                ? Optional.of("Plugin " + plugin.name() + " lacks the capability " + feature + ".")
                : Optional.empty();
    }
}
