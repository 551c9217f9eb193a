package berth.api.answers;

import berth.model.id.PluginName;
import berth.workflows.plugin.rules.PluginView;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plugin as the API answers it. */
public record PluginJson(
        PluginName name,
        @Nullable String driver,
        @Nullable String version,
        // The one member that is null rather than absent: for a plugin, having no controller is a fact.
        @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable Controller controller,
        Nodes nodes,
        @Nullable String reason,
        String traceUrl) {

    public record Controller(
            boolean healthy,
            List<String> capabilities,
            @Nullable String message) {}

    public record Nodes(int healthy, int total) {}

    public static PluginJson of(PluginView plugin, String traceUrl) {
        PluginView.Controller controller = plugin.controller();
        return new PluginJson(
                plugin.name(),
                plugin.driver(),
                plugin.version(),
                controller == null
                        ? null
                        : new Controller(
                                controller.healthy(),
                                controller.capabilities().stream().sorted().toList(),
                                controller.message()),
                new Nodes(plugin.healthyNodes(), plugin.totalNodes()),
                plugin.reason(),
                traceUrl);
    }
}
