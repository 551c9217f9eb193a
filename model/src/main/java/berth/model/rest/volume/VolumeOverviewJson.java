package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that the console shows of a volume. Unlike a read of the volume, it also has one that is terminated or deleted. */
public record VolumeOverviewJson(
        VolumeJson volume,
        @Nullable UsageJson usage,
        List<Sequence> nodes,

        @JsonPropertyDescription("The last 200 events, oldest first.")
        List<EventJson> timeline,

        @JsonPropertyDescription("The newest 100. Absent while they are still being listed.") @Nullable
        List<SnapshotJson> snapshots) {
    /** Where the volume stands in CSI's sequence on one node. */
    public record Sequence(String node, List<Stage> stages) {}

    public record Stage(
            @JsonPropertyDescription("created, controller-published, staged or published.")
            String name,

            @JsonPropertyDescription("yes, maybe, no, or skipped if the driver has no such call.")
            String state,

            boolean failing) {}
}
