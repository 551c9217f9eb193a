package berth.workflows.activity;

import berth.model.id.ClusterId;
import berth.model.id.ScheduleName;
import berth.model.id.VolumeId;
import berth.model.spec.ScheduleSpec;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.SendWindow;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The work of a schedule of snapshots. */
@ActivityInterface
public interface ScheduleActivities {
    /** {@code spec} is absent to delete Temporal's Schedule. */
    record Sync(
            SendWindow window,
            ClusterId cluster,
            ScheduleName name,
            @Nullable ScheduleSpec spec) implements Call {}

    /** One pass over the volumes. Only the first of a run {@code takes} snapshots; later ones see how they have ended. */
    record Pass(
            SendWindow window, ClusterId cluster, ScheduleName name, ScheduleSpec spec, Instant dueAt, boolean takes)
            implements Call {}

    /**
     * What a pass found.
     *
     * @param newest one for each selected volume
     * @param failures the first few
     * @param unfinished whether a later pass has something to look at
     */
    record Passed(List<Newest> newest, int failed, List<String> failures, boolean unfinished) implements Reply {}

    /** When its newest ready snapshot was asked for. Absent if it has none. */
    record Newest(VolumeId volume, @Nullable Instant at) {}

    @ActivityMethod(name = "SyncSchedule")
    Reply.Verdict sync(Sync call);

    @ActivityMethod(name = "RunSchedule")
    Passed pass(Pass call);
}
