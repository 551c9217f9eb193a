package berth.workflows.activity;

import berth.workflows.step.MountStatus;
import berth.workflows.step.NodeTarget;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** What a node's worker answers without a plugin. */
@ActivityInterface
public interface HostActivities {
    @ActivityMethod(name = "ReadMountTable")
    MountStatus inspect(NodeTarget target);
}
