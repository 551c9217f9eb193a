package berth.workflows.api;

import berth.core.volume.Inspection;
import berth.core.volume.Mounts;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** What a node's worker answers without a plugin. */
@ActivityInterface
public interface HostActivities {
    @ActivityMethod(name = "ReadMountTable")
    Mounts inspect(Inspection target);
}
