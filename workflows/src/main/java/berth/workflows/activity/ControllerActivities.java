package berth.workflows.activity;

import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/**
 * Calls to one plugin's controller. Those that are steps are named as {@link StepKind#activityType} names them, and
 * fail with the gRPC code as the type and a {@link StepFailure} as the details.
 */
@ActivityInterface
public interface ControllerActivities {
    @ActivityMethod(name = "ValidateVolumeCapabilities")
    Reply.Verdict validate(Call.Validate call);

    @ActivityMethod(name = "CreateVolume")
    Reply.Created create(Call.Create call);

    @ActivityMethod(name = "DeleteVolume")
    Reply.Done delete(Call.Delete call);

    @ActivityMethod(name = "ControllerExpandVolume")
    Reply.Expanded expand(Call.Expand call);

    @ActivityMethod(name = "ControllerModifyVolume")
    Reply.Done modify(Call.Modify call);

    @ActivityMethod(name = "CreateSnapshot")
    Reply.Snapshotted createSnapshot(Call.CreateSnapshot call);

    @ActivityMethod(name = "DeleteSnapshot")
    Reply.Done deleteSnapshot(Call.DeleteSnapshot call);

    @ActivityMethod(name = "ControllerPublishVolume")
    Reply.Published publish(Call.ControllerPublish call);

    @ActivityMethod(name = "ControllerUnpublishVolume")
    Reply.Done unpublish(Call.ControllerUnpublish call);
}
