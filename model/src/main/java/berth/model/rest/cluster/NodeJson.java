package berth.model.rest.cluster;

import static java.util.Objects.requireNonNullElse;

import berth.model.rest.common.CallErrorJson;
import berth.model.rest.common.ProgressJson;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node as the API answers it. */
public record NodeJson(
        String name,
        String state,
        List<Plugin> plugins,

        @JsonPropertyDescription("Those that use it, or did within the last minute.")
        List<String> volumes,

        @Nullable String waitingFor,
        @Nullable String reason,
        @Nullable CallErrorJson lastError,
        List<String> warnings,
        String traceUrl)
        implements ProgressJson {
    public static final String READY = "ready";
    public static final String UNREACHABLE = "unreachable";
    public static final String DRAINING = "draining";
    public static final String FENCED = "fenced";
    public static final String DELETED = "deleted";

    public NodeJson {
        plugins = requireNonNullElse(plugins, List.of());
        volumes = requireNonNullElse(volumes, List.of());
        warnings = requireNonNullElse(warnings, List.of());
    }

    public record Plugin(
            String name,
            boolean healthy,

            @JsonPropertyDescription("Why it is not healthy.") @Nullable
            String message,

            @JsonPropertyDescription("The driver's name for this node, if it was needed.") @Nullable
            String csiNodeId,

            @Nullable Long maxVolumes,
            @Nullable Map<String, String> topology) {}
}
