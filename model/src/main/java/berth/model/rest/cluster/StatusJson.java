package berth.model.rest.cluster;

import berth.model.rest.volume.ScheduleJson;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a cluster is well, and all that is wrong with it. */
public record StatusJson(
        String cluster,

        @JsonPropertyDescription(
                "well, troubled, or unknown if there is no problem but Temporal cannot tell which workers are alive.")
        String state,

        @JsonPropertyDescription("Callers share one survey, which may be a few seconds old.")
        Instant checkedAt,

        long volumes,
        @JsonPropertyDescription("How many are attached.") long attachments,

        @JsonPropertyDescription("The critical ones first, and then the oldest.")
        List<Trouble> problems,

        @JsonPropertyDescription("How many problems there are beyond the first 1000.")
        int omitted,

        @JsonPropertyDescription("What this answer cannot vouch for.")
        List<String> unchecked,

        @JsonPropertyDescription("Here a node's volumes are only those that it holds now.")
        List<NodeJson> nodes,

        List<Plugin> plugins,
        List<ScheduleJson> schedules) {
    public static final String WELL = "well";
    public static final String TROUBLED = "troubled";
    public static final String UNKNOWN = "unknown";

    public record Trouble(
            @JsonPropertyDescription("A stable word, such as attachment-stuck or schedule-late.")
            String kind,

            @JsonPropertyDescription("Data or a workload is at risk now.")
            boolean critical,

            @JsonPropertyDescription("cluster, volume, snapshot, schedule, node or plugin.")
            String about,

            String name,
            String reason,

            @JsonPropertyDescription("When it began, or if that is not recorded, when this API first saw it.")
            Instant since,

            @Nullable Instant nextRetryAt,
            @JsonPropertyDescription("What to run next.") String command) {}

    public record Plugin(PluginJson plugin, PluginSettingsJson settings) {}
}
