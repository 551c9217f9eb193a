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
public interface Reply {
    record Done() implements Reply {}

    /** The answer to a question: yes, yes with a warning, or no. */
    record Verdict(@Nullable Problem refusal, @Nullable String warning) implements Reply {
        public static final Verdict YES = new Verdict(null, null);
    }

    /** {@code shortfall} says how the volume differs from what was asked, if it does. */
    record Created(
            ExternalVolumeId externalId,
            long capacityBytes,
            Map<String, String> context,
            List<Segments> topology,
            @Nullable String shortfall,
            boolean unusable)
            implements Reply {
        /** It is removed again, even where answers are not checked. */
        public static Created unusable(ExternalVolumeId externalId, String why) {
            return new Created(externalId, 0, Map.of(), List.of(), why, true);
        }
    }

    /** Here and in {@link Mounted}, a shortfall comes only from a plugin whose answers are not checked. */
    record Expanded(
            long capacityBytes,
            boolean nodeExpansionRequired,
            @Nullable String shortfall) implements Reply {}

    record Snapshotted(ExternalSnapshotId snapshotId, long sizeBytes, Instant createdAt, boolean ready, boolean inGroup)
            implements Reply {}

    record Published(Map<String, String> publishContext) implements Reply {}

    /** {@code mountedAt} tells this mount from the next at that path. A 0.1.0 worker gives none. */
    record Mounted(
            String path,
            @Nullable Instant mountedAt,
            @Nullable String shortfall) implements Reply {}

    /** {@code byCommand} is false where there is no fence command. */
    record Fenced(boolean byCommand) implements Reply {}

    record Frozen(boolean frozen) implements Reply {}
}
