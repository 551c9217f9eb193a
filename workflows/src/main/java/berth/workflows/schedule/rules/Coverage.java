package berth.workflows.schedule.rules;

import static java.util.Objects.requireNonNullElse;

import berth.model.id.VolumeId;
import berth.workflows.activity.ScheduleActivities;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How well a schedule's last run has covered its volumes. */
public final class Coverage {
    /** By volume: when its newest ready snapshot was asked for, or with none, when it was first selected. */
    private final NavigableMap<VolumeId, Instant> since = new TreeMap<>();

    /** Of the pass that took the snapshots, and of the last one, which saw how they have fared. */
    private @Nullable String takingError;

    private @Nullable String laterError;

    public Map<VolumeId, Instant> since() {
        return Collections.unmodifiableMap(since);
    }

    @Nullable
    String error() {
        return takingError == null || laterError == null
                ? (takingError == null ? laterError : takingError)
                : takingError + " " + laterError;
    }

    void passed(ScheduleActivities.Passed result, boolean took, Instant now) {
        Map<VolumeId, Instant> before = new HashMap<>(since);
        since.clear();
        result.newest()
                .forEach(each -> since.put(
                        each.volume(), requireNonNullElse(each.at(), before.getOrDefault(each.volume(), now))));
        int unnamed = result.failed() - result.failures().size();
        String error = result.failed() == 0
                ? null
                : String.join(" ", result.failures()) + (unnamed > 0 ? " " + unnamed + " more failed." : "");
        takingError = took ? error : takingError;
        laterError = took ? null : error;
    }

    void clear() {
        since.clear();
        takingError = null;
        laterError = null;
    }
}
