package berth.model.rest.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How berth treats one plugin. A PUT replaces all settings, and those that it omits return to their defaults. */
public record PluginSettingsJson(
        @JsonPropertyDescription("Deadlines by RPC, such as CreateSnapshot, and \"default\" for the others.") @Nullable
        Map<String, String> timeouts,

        @JsonPropertyDescription("False skips ValidateVolumeCapabilities.") @Nullable
        Boolean validate,

        @JsonPropertyDescription("True sends the controller one call at a time, across all workers.") @Nullable
        Boolean serial,

        @JsonPropertyDescription("The pattern of names for CreateVolume, with {id}, {cluster} and {uuid}.") @Nullable
        String volumeName,

        @JsonPropertyDescription("False makes a warning of an answer that falls short of the request.") @Nullable
        Boolean checkAnswers,

        @JsonPropertyDescription("False if a detach at the controller does not cut a host off.") @Nullable
        Boolean detachFences,

        @JsonPropertyDescription("True if each host's plugin is the controller of that host's volumes.") @Nullable
        Boolean nodeLocal) {}
