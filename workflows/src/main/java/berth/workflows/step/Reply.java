package berth.workflows.step;

import berth.model.csi.Segments;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.ExternalVolumeId;
import berth.model.problem.Problem;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a step that succeeded found out. */
public sealed interface Reply {
    record Done() implements Reply {}

    /** The answer to a question: yes, yes with a warning, or no. */
    record Verdict(@Nullable Problem refusal, @Nullable String warning) implements Reply {
        public static final Verdict YES = new Verdict(null, null);
    }

    record Created(
            ExternalVolumeId externalId, long capacityBytes, Map<String, String> context, List<Segments> topology)
            implements Reply {}

    record Expanded(long capacityBytes, boolean nodeExpansionRequired) implements Reply {}

    record Snapshotted(ExternalSnapshotId snapshotId, long sizeBytes, Instant createdAt, boolean ready, boolean inGroup)
            implements Reply {}

    record Published(Map<String, String> publishContext) implements Reply {}

    record Mounted(String path) implements Reply {}
}
