package berth.model.rest.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cluster in which a cluster worker has started. A list leaves out its counts and conflicts. */
public record ClusterJson(
        String name,

        @JsonPropertyDescription("ready or frozen.") @Nullable
        String state,

        @JsonPropertyDescription("Why it is frozen and what it waits for, or which volumes are in conflict.") @Nullable
        String reason,

        @Nullable Instant frozenAt,
        @Nullable Counts counts,

        @JsonPropertyDescription("The volumes that two hosts hold against each other.") @Nullable
        List<Conflict> conflicts) {
    public static final String READY = "ready";
    public static final String FROZEN = "frozen";

    public record Counts(long volumes, long snapshots, long nodes) {}

    public record Conflict(String volume, String reason) {}
}
