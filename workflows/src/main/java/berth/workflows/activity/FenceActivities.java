package berth.workflows.activity;

import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** What a cluster worker does before a fence takes effect. */
@ActivityInterface
public interface FenceActivities {
    @ActivityMethod(name = "RunFenceCommand")
    Reply.Fenced runFenceCommand(Call.AboutNode call);
}
