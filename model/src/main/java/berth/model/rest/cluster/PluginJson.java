package berth.model.rest.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plugin as the API answers it. */
public record PluginJson(
        String name,
        @Nullable String driver,
        @Nullable String version,
        // The one field that is null rather than absent: a null says that the plugin has no controller.
        @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable Controller controller,
        Nodes nodes,
        @Nullable String reason,
        String traceUrl) {
    public PluginJson {
        nodes = requireNonNullElse(nodes, new Nodes(0, 0));
    }

    public record Controller(
            boolean healthy,
            List<String> capabilities,
            @Nullable String message) {}

    public record Nodes(int healthy, int total) {}
}
