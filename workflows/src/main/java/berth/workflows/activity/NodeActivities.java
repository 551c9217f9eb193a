package berth.workflows.activity;

import berth.model.report.VolumeStats;
import berth.workflows.step.Call;
import berth.workflows.step.NodeTarget;
import berth.workflows.step.Reply;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Duration;

/** Calls to one plugin on one host. They are named, and fail, like {@link ControllerActivities}. */
@ActivityInterface
public interface NodeActivities {
    @ActivityMethod(name = "NodeStageVolume+NodePublishVolume")
    Reply.Mounted stageAndPublish(Call.NodePublish call);

    @ActivityMethod(name = "NodePublishVolume")
    Reply.Mounted publish(Call.NodePublish call);

    @ActivityMethod(name = "NodeExpandVolume")
    Reply.Expanded expand(Call.NodeExpand call);

    @ActivityMethod(name = "NodeUnpublishVolume")
    Reply.Done unpublish(Call.NodeUnpublish call);

    @ActivityMethod(name = "NodeUnpublishVolume+NodeUnstageVolume")
    Reply.Done unpublishAndUnstage(Call.NodeUnpublish call);

    @ActivityMethod(name = "NodeUnstageVolume")
    Reply.Done unstage(Call.NodeUnstage call);

    @ActivityMethod(name = "NodeGetVolumeStats")
    VolumeStats stats(NodeTarget target, Duration timeout);
}
