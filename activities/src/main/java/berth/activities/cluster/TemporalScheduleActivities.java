package berth.activities.cluster;

import berth.activities.call.ActivityHeartbeat;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.TemporalSchedules;
import berth.workflows.activity.ScheduleActivities;
import berth.workflows.step.Reply;
import java.time.InstantSource;
import java.util.Optional;

/** The activities of schedules. */
public final class TemporalScheduleActivities implements ScheduleActivities {
    private final EntityClient entities;
    private final InstantSource clock;

    public TemporalScheduleActivities(EntityClient entities, InstantSource clock) {
        this.entities = entities;
        this.clock = clock;
    }

    @Override
    public Reply.Verdict sync(Sync call) {
        TemporalSchedules schedules = new TemporalSchedules(entities);
        return ActivityHeartbeat.during(() -> {
            try {
                Optional.ofNullable(call.spec())
                        .ifPresentOrElse(
                                spec -> schedules.set(call.cluster(), call.name(), spec),
                                () -> schedules.delete(call.cluster(), call.name()));
                return Reply.Verdict.YES;
            } catch (Refusal refusal) {
                if (refusal.problem().code() != ProblemCode.MALFORMED) {
                    throw refusal;
                }
                return new Reply.Verdict(refusal.problem(), null);
            }
        });
    }

    @Override
    public Passed pass(Pass call) {
        return ActivityHeartbeat.during(() -> new SchedulePass(entities, call, clock).run());
    }
}
