package berth.model.rest.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the hosts reported in a cluster's last freeze, and what its storage has now that berth does not know. */
public record RecoveryJson(
        @JsonPropertyDescription("Absent if Temporal has no freeze of this cluster.") @Nullable
        Instant frozenAt,

        @Nullable String cause,
        @Nullable Instant thawedAt,
        @Nullable String thawedBy,

        @JsonPropertyDescription("The nodes that have reported.")
        List<String> reported,

        List<Entry> entries,
        List<Difference> storage,
        List<String> warnings,
        String traceUrl) {
    public record Entry(
            @JsonPropertyDescription("adopted, dropped, released or unsettled.")
            String kind,

            String node,
            @Nullable String volume,
            String detail) {}

    public record Difference(
            @JsonPropertyDescription("unknown-volume, unknown-snapshot, missing-volume or unknown-host.")
            String kind,

            String plugin,

            @JsonPropertyDescription("The driver's ID, or for a volume that berth knows its own.")
            String id,

            @JsonPropertyDescription("A shell command that settles it, or else what to do.")
            String remedy) {}
}
