package berth.model.report;

import berth.model.csi.CallError;
import berth.model.id.NodeId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One thing that happened to a volume: a request, a change of state, or a step with how long it took. */
public record TimelineEntry(
        Instant at,
        String what,
        @Nullable NodeId node,
        @Nullable Long durationMs,
        @Nullable CallError error,
        @Nullable String by) {}
