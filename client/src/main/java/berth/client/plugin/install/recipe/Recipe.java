package berth.client.plugin.install.recipe;

import berth.model.rest.cluster.PluginSettingsJson;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to run one driver. docs/plugins.md describes the file.
 *
 * @param source the driver and the version that the facts were taken from
 * @param evidence whether the driver was run with this recipe, or its source only read
 * @param files what the driver reads from its configuration folder, by file name
 */
public record Recipe(
        String description,
        @Nullable String source,
        @Nullable String evidence,
        Map<String, Input> variables,
        Map<String, Input> files,
        List<DriverProcess> processes,
        PluginSettingsJson settings,
        @Nullable ExampleClass exampleClass,
        List<String> notes) {
    private static final PluginSettingsJson NO_SETTINGS =
            new PluginSettingsJson(null, null, null, null, null, null, null);

    /** Something that the user supplies, and must if it has no default. */
    public record Input(String description, @Nullable String defaultValue) {}

    /** For a driver that the command line describes: one process, and nothing else. */
    public static Recipe blank(ProcessRole role) {
        return new Recipe(
                "", null, null, Map.of(), Map.of(), List.of(DriverProcess.of(role)), NO_SETTINGS, null, List.of());
    }
}
