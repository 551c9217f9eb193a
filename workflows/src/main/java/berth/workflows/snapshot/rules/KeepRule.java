package berth.workflows.snapshot.rules;

import berth.model.id.SnapshotName;
import berth.workflows.entity.Phase;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a pass does with one volume's snapshots. Only ready ones count, so a failed run never costs a good snapshot.
 *
 * @param takes false while an earlier one is still being made, so that slow storage is not flooded
 * @param newest when its newest ready snapshot was asked for
 */
public record KeepRule(
        List<SnapshotName> expired, boolean takes, @Nullable Instant newest) {
    /** {@code due} is the snapshot that the run is to take, if it takes any. */
    public static KeepRule of(List<SnapshotView> newestFirst, int keep, @Nullable SnapshotName due) {
        List<SnapshotView> ready =
                newestFirst.stream().filter(each -> each.state() == Phase.READY).toList();
        return new KeepRule(
                ready.stream().skip(keep).map(SnapshotView::name).toList(),
                due != null
                        && newestFirst.stream()
                                .noneMatch(each -> each.name().equals(due) || each.state() == Phase.CREATING),
                ready.isEmpty() ? null : ready.get(0).askedAt());
    }
}
