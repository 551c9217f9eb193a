package berth.client.plugin;

import static java.util.Objects.requireNonNullElse;

import berth.client.command.ClientCommand;
import berth.client.command.KeyValueOptions;
import berth.client.output.CellFormat;
import berth.client.output.Table;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiRoute;
import berth.client.rest.RawJson;
import berth.model.rest.cluster.PluginSettingsJson;
import berth.model.text.Booleans;
import berth.model.text.InvalidInputException;
import berth.model.text.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "settings",
        description = "Show how berth treats a plugin, or change it. Settings that are not named keep their values.",
        footer = {
            "  berth plugin settings nfs",
            "  berth plugin settings nfs --set timeouts.CreateSnapshot=1h --set validate=false",
            "  berth plugin settings nfs --unset validate"
        })
final class SettingsCommand extends ClientCommand {
    private static final String TIMEOUTS = "timeouts";
    private static final String NAME_PATTERN = "volumeName";
    private static final List<String> KEYS =
            List.of(TIMEOUTS + ".RPC", NAME_PATTERN, "validate", "serial", "checkAnswers", "detachFences", "nodeLocal");

    @Parameters(paramLabel = "NAME", description = "The plugin.")
    private String name = "";

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            order = 1,
            description =
                    "KEY is timeouts.default, timeouts.RPC, volumeName, validate, serial, checkAnswers, detachFences or nodeLocal. Repeatable.")
    private List<String> set = new ArrayList<>();

    @Option(
            names = "--unset",
            paramLabel = "KEY",
            order = 2,
            description = "Return a setting to its default. Repeatable.")
    private List<String> unset = new ArrayList<>();

    @Override
    protected int run() {
        ApiRoute<PluginSettingsJson> route = ApiRoute.pluginSettings(name);
        if (set.isEmpty() && unset.isEmpty()) {
            return show(route, this::describe);
        }
        Map<String, @Nullable Object> changes = new LinkedHashMap<>();
        unset.forEach(key -> changes.put(checked(key), null));
        KeyValueOptions.parse(set, "--set").forEach((typed, text) -> {
            String key = checked(typed);
            changes.put(key, isTimeout(key) || key.equals(NAME_PATTERN) ? text : Booleans.parse(text, key));
        });
        RawJson body = changed(api().getAnswer(route), changes);
        return finish(
                watch(name, null, time -> api().put(route, body, time)),
                saved -> "Plugin " + name + " has its new settings.");
    }

    /** Starts from the answer as it came, so that the settings of a newer API keep their values. */
    private static RawJson changed(ApiAnswer<PluginSettingsJson> current, Map<String, @Nullable Object> changes) {
        Map<String, Object> timeouts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        timeouts.putAll(requireNonNullElse(current.body().timeouts(), Map.of()));
        RawJson body = current.json().without(TIMEOUTS);
        for (Map.Entry<String, @Nullable Object> change : changes.entrySet()) {
            String key = change.getKey();
            Object value = change.getValue();
            if (isTimeout(key)) {
                timeouts.compute(key.substring(TIMEOUTS.length() + 1), (rpc, old) -> value);
            } else {
                body = value == null ? body.without(key) : body.patchedWith(Map.of(key, value));
            }
        }
        return body.patchedWith(Map.of(TIMEOUTS, timeouts));
    }

    private static boolean isTimeout(String key) {
        return key.toLowerCase(Locale.ROOT).startsWith(TIMEOUTS + ".");
    }

    private static String checked(String key) {
        return isTimeout(key)
                ? key
                : KEYS.stream()
                        .filter(key::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new InvalidInputException("There is no setting "
                                + InvalidInputException.quote(key) + ". " + Suggestions.hint(key, KEYS)));
    }

    private void describe(PluginSettingsJson settings) {
        Table table = new Table().row("SETTING", "VALUE");
        requireNonNullElse(settings.timeouts(), Map.<String, String>of())
                .forEach((rpc, timeout) -> table.row(TIMEOUTS + "." + rpc, timeout));
        table.row(NAME_PATTERN, settings.volumeName())
                .row("validate", CellFormat.text(settings.validate()))
                .row("serial", CellFormat.text(settings.serial()))
                .row("checkAnswers", CellFormat.text(settings.checkAnswers()))
                .row("detachFences", CellFormat.text(settings.detachFences()))
                .row("nodeLocal", CellFormat.text(settings.nodeLocal()))
                .print(out(), "");
    }
}
