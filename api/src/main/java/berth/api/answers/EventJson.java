package berth.api.answers;

import berth.api.json.Doc;
import berth.model.id.NodeId;
import berth.model.report.TimelineEntry;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One entry of a volume's timeline. */
public record EventJson(
        Instant at,
        @Doc("A sentence, or the name of a CSI call.") String what,
        @Nullable NodeId node,
        @Nullable Long durationMs,
        @Nullable CallErrorJson error,
        @Doc("Who asked.") @Nullable String by) {

    public static EventJson of(TimelineEntry entry) {
        return new EventJson(
                entry.at(),
                entry.what(),
                entry.node(),
                entry.durationMs(),
                CallErrorJson.of(entry.error()),
                entry.by());
    }
}
