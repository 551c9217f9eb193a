package berth.workflows.plugin.rules;

import berth.model.id.PluginName;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A plugin as users see it. The driver and version are absent until one of its sockets has answered. */
public record PluginView(
        PluginName name,
        @Nullable String driver,
        @Nullable String version,
        @Nullable Controller controller,
        int healthyNodes,
        int totalNodes,
        @Nullable String reason) {
    public record Controller(
            boolean healthy,
            Set<String> capabilities,
            @Nullable String message) {}
}
