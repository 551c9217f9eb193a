package berth.workflows.activity;

import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.model.report.AuditReport;
import berth.workflows.info.Announcement;
import berth.workflows.message.ClaimCheck;
import berth.workflows.message.FoundClaims;
import berth.workflows.message.RevertCall;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Instant;
import java.util.List;

/** What workflows need done in Temporal itself, which takes a client. */
@ActivityInterface
public interface ClusterActivities {
    /** The plugins whose storage can be compared, and the volumes whose workflows were terminated. */
    record Survey(List<PluginRef> comparable, AuditReport report) {}

    @ActivityMethod(name = "ReserveExternalId")
    Reply.Verdict reserve(Call.Reservation call);

    @ActivityMethod(name = "ReleaseExternalId")
    Reply.Done release(Call.Reservation call);

    @ActivityMethod(name = "FindClaims")
    FoundClaims findClaims(Call.AboutNode call);

    /** Whether the workflow runs, or was terminated and can be started again. */
    @ActivityMethod(name = "FindWorkflow")
    boolean workflowExists(String workflowId);

    /** The same for a volume, as runs under the first rules ask it. */
    @ActivityMethod(name = "FindVolume")
    boolean exists(ClusterId cluster, VolumeId volume);

    /** Returns how many workflows were told. */
    @ActivityMethod(name = "RetryWaitingSteps")
    int retryAll(ClusterId cluster);

    @ActivityMethod(name = "SurveyCluster")
    Survey survey(ClusterId cluster);

    @ActivityMethod(name = "ReconcileVolumes")
    AuditReport reconcile(
            PluginRef subject, List<StorageActivities.Suspect> suspects, Instant listedAt, boolean detachStrays);

    @ActivityMethod(name = "CheckFreeze")
    Reply.Frozen checkFreeze(Call.AboutCluster call);

    @ActivityMethod(name = "AnnounceSettings")
    Reply.Done announce(Announcement call);

    /** Tells every volume and snapshot of the plugin that waits for its controller. */
    @ActivityMethod(name = "WakeWaiters")
    Reply.Done wakeWaiters(Announcement call);

    @ActivityMethod(name = "CheckClaims")
    ClaimCheck.Unheld checkClaims(ClaimCheck call);

    @ActivityMethod(name = "RevertVolume")
    RevertCall.Outcome revert(RevertCall call);
}
