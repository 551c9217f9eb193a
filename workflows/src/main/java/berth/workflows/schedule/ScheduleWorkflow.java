package berth.workflows.schedule;

import berth.model.spec.ScheduleSpec;
import berth.workflows.message.Stamp;
import berth.workflows.protocol.Retriable;
import berth.workflows.protocol.Start;
import berth.workflows.schedule.rules.ScheduleState;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import org.jspecify.annotations.Nullable;

/** A schedule of snapshots. A PUT or a DELETE starts it. */
@WorkflowInterface
public interface ScheduleWorkflow {
    String TYPE = "SnapshotSchedule";

    @WorkflowMethod(name = TYPE)
    void run(Start<ScheduleState> start);

    /** Without a spec it is deleted. */
    @UpdateMethod
    void define(Stamp stamp, @Nullable ScheduleSpec spec);

    @UpdateValidatorMethod(updateName = "define")
    void checkDefine(Stamp stamp, @Nullable ScheduleSpec spec);

    @SignalMethod
    void fire();

    @SignalMethod(name = Retriable.SIGNAL)
    void retryNow();

    /** What Temporal's Schedule starts, since it cannot send a Signal. While one waits for a worker, no other starts. */
    @WorkflowInterface
    interface Firing {
        @WorkflowMethod(name = "ScheduleFiring")
        void run(String workflowId);
    }
}
