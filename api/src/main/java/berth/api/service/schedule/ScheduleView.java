package berth.api.service.schedule;

import static java.util.Objects.requireNonNullElse;

import berth.model.id.ScheduleName;
import berth.model.id.VolumeId;
import berth.model.spec.ScheduleSpec;
import berth.model.text.Times;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalSchedules;
import berth.workflows.schedule.rules.ScheduleState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A schedule as users see it.
 *
 * @param coveredSince by volume, the time of its newest ready snapshot, or with none, when it was first selected
 * @param unfinished why the last change has yet to take effect
 */
public record ScheduleView(
        ScheduleName name,
        ScheduleSpec spec,
        Map<VolumeId, Instant> coveredSince,
        @Nullable Instant lastRunAt,
        @Nullable Instant nextRunAt,
        @Nullable String lastError,
        @Nullable String unfinished,
        @Nullable Late late) {
    /** A run has this long to finish, or until the next has been due for {@link #OVERLAP}. */
    private static final Duration LONGEST_RUN = Duration.ofHours(1);

    private static final Duration OVERLAP = Duration.ofSeconds(20);
    /** A worker's clock stamps a snapshot, and Temporal's the run. */
    private static final Duration SKEW = Duration.ofSeconds(2);

    public record Late(String reason, @Nullable Instant since) {}

    static ScheduleView of(
            StoredEntity<ScheduleState> stored, ScheduleSpec spec, TemporalSchedules.@Nullable Timetable timetable) {
        ScheduleState state = stored.state();
        String unfinished = state.unfinished(stored.seen())
                .map(progress -> requireNonNullElse(progress.reason(), "Its last change is being applied."))
                .orElse(null);
        Late late;
        if (stored.terminated()) {
            late = new Late(
                    "Its workflow was terminated, so it takes no snapshots. berth gc starts it again.",
                    stored.terminatedAt());
        } else if (timetable == null) {
            late = unfinished != null
                    ? null
                    : new Late(
                            "Temporal has no next run for it: its cron never matches, or its Schedule was paused or removed. berth gc sets it again.",
                            null);
        } else {
            late = lateness(
                    state.coverage().since(),
                    state.lastRunAt(),
                    timetable.recent(),
                    stored.seen().now());
        }
        return new ScheduleView(
                state.name(),
                spec,
                state.coverage().since(),
                state.lastRunAt(),
                timetable == null ? null : timetable.nextRunAt(),
                state.lastError(),
                unfinished,
                late);
    }

    /** Goes by the times at which runs were due, since a cron has gaps of any length. */
    static @Nullable Late lateness(
            Map<VolumeId, Instant> covered, @Nullable Instant lastRunAt, List<Instant> due, Instant now) {
        Instant owed = IntStream.range(0, due.size())
                .filter(i -> due.get(i).plus(LONGEST_RUN).isBefore(now)
                        || (i + 1 < due.size() && due.get(i + 1).plus(OVERLAP).isBefore(now)))
                .mapToObj(due::get)
                .reduce((older, newer) -> newer)
                .orElse(null);
        if (owed == null) {
            return null;
        }
        if (lastRunAt == null || lastRunAt.plus(SKEW).isBefore(owed)) {
            return new Late(
                    "The run that was due at " + Times.format(owed) + " has not begun.",
                    lastRunAt == null ? owed : lastRunAt);
        }
        List<Map.Entry<VolumeId, Instant>> behind = covered.entrySet().stream()
                .filter(each -> each.getValue().plus(SKEW).isBefore(owed))
                .sorted(Map.Entry.comparingByValue())
                .toList();
        return behind.isEmpty()
                ? null
                : new Late(
                        "Volume %s has had no ready snapshot since %s%s."
                                .formatted(
                                        behind.get(0).getKey(),
                                        Times.format(behind.get(0).getValue()),
                                        behind.size() == 1
                                                ? ""
                                                : ", and " + (behind.size() - 1) + " more have missed a run"),
                        behind.get(0).getValue());
    }
}
