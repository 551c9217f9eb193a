package berth.workflows.schedule;

import berth.model.spec.ScheduleSpec;
import berth.workflows.message.Stamp;
import berth.workflows.protocol.RefusalFailures;
import berth.workflows.protocol.Start;
import berth.workflows.runtime.EntityLoop;
import berth.workflows.runtime.Signals;
import berth.workflows.schedule.rules.ScheduleState;
import org.jspecify.annotations.Nullable;

/** One run of a schedule's workflow. */
public final class ScheduleRun implements ScheduleWorkflow {
    private final EntityLoop<ScheduleState> loop;

    public ScheduleRun(Start<ScheduleState> start) {
        loop = new EntityLoop<>(start);
    }

    @Override
    public void run(Start<ScheduleState> start) {
        loop.run();
    }

    @Override
    public void checkDefine(Stamp stamp, @Nullable ScheduleSpec spec) {
        RefusalFailures.validate(() -> loop.entity().check(stamp, EntityLoop.now()));
    }

    @Override
    public void define(Stamp stamp, @Nullable ScheduleSpec spec) {
        loop.apply(now -> loop.entity().define(spec, stamp, now));
    }

    @Override
    public void fire() {
        loop.apply(loop.entity()::fire);
    }

    @Override
    public void retryNow() {
        loop.apply(loop.entity()::retryNow);
    }

    /** It fails if the schedule's workflow was terminated. The schedule then shows as late, until an audit revives it. */
    public static final class Fire implements ScheduleWorkflow.Firing {
        @Override
        public void run(String workflowId) {
            Signals.stub(ScheduleWorkflow.class, workflowId).fire();
        }
    }
}
