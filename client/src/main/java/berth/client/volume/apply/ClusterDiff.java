package berth.client.volume.apply;

import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.client.rest.ClientJson;
import berth.client.rest.RawJson;
import berth.files.definition.ClassDefinition;
import berth.files.definition.Definitions;
import berth.files.definition.VolumeDefinition;
import berth.model.rest.cluster.PluginJson;
import berth.model.rest.volume.ClassJson;
import berth.model.rest.volume.VolumeBody;
import berth.model.rest.volume.VolumeJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares files with a cluster, by GETs alone. It throws {@link ApiException} unless it has compared everything. */
public final class ClusterDiff {
    private final ApiClient api;
    private final NewVolumeChecks checks;
    /** As they would be when the volumes are sent: those of the files in place of the cluster's. */
    private final Map<String, Optional<ClassJson>> classes = new HashMap<>();

    private final Map<String, Optional<PluginJson>> plugins = new HashMap<>();

    private ClusterDiff(ApiClient api) {
        this.api = api;
        this.checks = new NewVolumeChecks(api);
    }

    public static List<Comparison> compare(ApiClient api, Definitions definitions) {
        ClusterDiff diff = new ClusterDiff(api);
        List<Comparison> comparisons = new ArrayList<>();
        definitions.classes().forEach(each -> comparisons.add(diff.compare(each)));
        definitions.volumes().forEach(each -> comparisons.add(diff.compare(each)));
        return comparisons;
    }

    private Comparison compare(ClassDefinition definition) {
        String name = definition.name();
        classes.put(name, Optional.of(definition.body()));
        ShownFields wanted = new ShownFields(definition.body().asVolume());
        ShownFields current = api.find(ApiRoute.volumeClass(name))
                .map(stored -> new ShownFields(stored.asVolume()))
                .orElse(null);
        // A PUT replaces all of a class but the secrets that it omits.
        List<Difference> differences = new ArrayList<>(
                current == null
                        ? wanted.additions()
                        : wanted.changesFrom(current, field -> !field.equals("secrets") || wanted.has(field)));
        differences.addAll(wanted.masksWithoutValue(current));
        controller(definition.body().plugin(), differences);
        return current == null
                ? Comparison.ofNew("class", name, definition.origin(), Comparison.CREATE, differences)
                : Comparison.ofExisting("class", name, definition.origin(), differences);
    }

    private Comparison compare(VolumeDefinition volume) {
        ApiAnswer<VolumeJson> existing;
        try {
            existing = api.getAnswer(ApiRoute.volume(volume.id()));
        } catch (ApiException e) {
            if (!e.isNotFound()) {
                throw e;
            }
            return compareNew(volume);
        }
        return compareExisting(volume, existing.body(), new ShownFields(asBody(existing.json())));
    }

    private Comparison compareNew(VolumeDefinition volume) {
        ShownFields wanted = new ShownFields(asBody(NamespaceLabel.body(volume, true)));
        List<Difference> refusals = new ArrayList<>(wanted.masksWithoutValue(null));
        addClass(wanted, refusals);
        if (refusals.isEmpty()) {
            controller(wanted.get("plugin"), refusals)
                    .ifPresent(controller -> refusals.addAll(checks.refusals(volume.id(), wanted, controller)));
        }
        List<Difference> differences = new ArrayList<>(wanted.additions());
        differences.addAll(refusals);
        String action = wanted.has("externalId") ? Comparison.REGISTER : Comparison.CREATE;
        return Comparison.ofNew("volume", volume.id(), volume.origin(), action, differences);
    }

    private Comparison compareExisting(VolumeDefinition volume, VolumeJson stored, ShownFields current) {
        ShownFields wanted = new ShownFields(volume.body());
        List<Difference> differences = new ArrayList<>(wanted.masksWithoutValue(current));
        NamespaceLabel.clash(volume, stored).ifPresent(why -> differences.add(Difference.refusal("id", why)));
        if (wanted.has("class") && current.has("class")) {
            // A class is copied once, so the volume's own values stand in for it.
            wanted.over(current);
        } else {
            addClass(wanted, differences);
        }
        controller(stored.plugin(), differences)
                .map(controller -> new RepeatedPut(volume.body(), stored, controller))
                .ifPresent(put -> differences.addAll(put.differences(wanted, current)));
        return Comparison.ofExisting("volume", volume.id(), volume.origin(), differences);
    }

    private void addClass(ShownFields wanted, List<Difference> refusals) {
        String name = wanted.get("class");
        if (name != null) {
            classes.computeIfAbsent(name, absent -> api.find(ApiRoute.volumeClass(name)))
                    .ifPresentOrElse(
                            found -> wanted.over(new ShownFields(found.asVolume())),
                            () -> refusals.add(checks.missing("class", "class " + name)));
        }
    }

    private Optional<ControllerLimits> controller(@Nullable String name, List<Difference> refusals) {
        if (name == null) {
            refusals.add(Difference.refusal("plugin", "Neither the volume nor its class names one."));
            return Optional.empty();
        }
        Optional<PluginJson> plugin = plugins.computeIfAbsent(name, absent -> api.find(ApiRoute.plugin(name)));
        if (plugin.isEmpty()) {
            refusals.add(checks.missing("plugin", "plugin " + name));
        }
        return plugin.map(ControllerLimits::new);
    }

    private static VolumeBody asBody(RawJson json) {
        try {
            return ClientJson.read(VolumeBody.class, json.text());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
