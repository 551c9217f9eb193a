package berth.client.plugin.install;

import berth.client.command.CommandFailure;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.client.rest.ClientJson;
import berth.client.rest.RawJson;
import berth.model.rest.cluster.PluginSettingsJson;
import berth.model.rest.volume.ClassJson;
import berth.model.text.Durations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Gives the cluster a recipe's settings and class, where the operator has none of their own. */
record RecipeDefaults(ApiClient api, InstallPlan plan, Consumer<String> say, Consumer<String> warn) {
    private static final Duration WAIT = Duration.ofSeconds(30);
    private static final String TIMEOUTS = "timeouts.";

    /** Returns false if the API has taken the settings and not yet stored them. */
    boolean applySettings() {
        Map<String, String> wanted = flatten(plan.recipe().settings());
        if (wanted.isEmpty()) {
            return true;
        }
        ApiRoute<PluginSettingsJson> route = ApiRoute.pluginSettings(name());
        // As it came, so that the PUT keeps settings that this client does not know.
        RawJson stored = api.getAnswer(route).json();
        flatten(stored).forEach((key, own) -> {
            String advised = wanted.remove(key);
            if (advised != null && !isSame(key, advised, own)) {
                warn.accept(
                        "Plugin %s keeps its setting %s=%s. The recipe has %s.".formatted(name(), key, own, advised));
            }
        });
        if (wanted.isEmpty()) {
            return true;
        }
        RawJson merged = RawJson.of(plan.recipe().settings()).patchedWith(stored);
        try {
            boolean finished = api.put(route, merged, WAIT).finished();
            if (finished) {
                say.accept("Set " + pairs(wanted, "") + " for plugin " + name() + ".");
            }
            return finished;
        } catch (ApiException e) {
            throw new CommandFailure("The driver runs, but its settings were not stored: %s Before you make a volume,"
                            .formatted(e.getMessage())
                    + " run `berth plugin settings %s %s` as an admin.".formatted(name(), pairs(wanted, "--set ")));
        }
    }

    void createClass() {
        ClassJson example = plan.exampleClass().orElse(null);
        if (example == null) {
            return;
        }
        try {
            Optional<ClassJson> stored = api.find(ApiRoute.volumeClass(name()));
            Optional<String> missing = plan.missingForClass();
            if (stored.isPresent()) {
                if (missing.isEmpty()
                        && !flatten(stored.get())
                                .entrySet()
                                .containsAll(flatten(example).entrySet())) {
                    warn.accept("Class %s differs from the recipe's, and is kept. See `berth class status %1$s`."
                            .formatted(name()));
                }
            } else if (missing.isPresent()) {
                warn.accept("No class was created. For one, repeat this with " + missing.get() + ".");
            } else if (api.put(ApiRoute.volumeClass(name()), example, WAIT).finished()) {
                say.accept("Created class " + name() + ".");
            } else {
                warn.accept("Class " + name() + " is still being created.");
            }
        } catch (ApiException e) {
            warn.accept("No class was created: " + e.getMessage());
        }
    }

    /** The fields of a record of the API, under keys such as {@code timeouts.CreateSnapshot}. */
    static Map<String, String> flatten(Record body) {
        Map<String, String> flat = new LinkedHashMap<>();
        try {
            ClientJson.readMap(ClientJson.compact(body)).forEach((key, value) -> {
                if (value instanceof Map<?, ?> inner) {
                    inner.forEach((innerKey, text) -> flat.put(key + "." + innerKey, String.valueOf(text)));
                } else if (value != null) {
                    flat.put(key, value.toString());
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return flat;
    }

    static String pairs(Map<String, String> fields, String prefix) {
        return fields.entrySet().stream()
                .map(field -> prefix + field.getKey() + "=" + field.getValue())
                .collect(Collectors.joining(" "));
    }

    private static boolean isSame(String key, String one, String other) {
        return key.startsWith(TIMEOUTS)
                ? Durations.parse(one, key).equals(Durations.parse(other, key))
                : one.equals(other);
    }

    private String name() {
        return plan.layout().name();
    }
}
