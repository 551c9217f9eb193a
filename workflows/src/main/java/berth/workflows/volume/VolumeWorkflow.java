package berth.workflows.volume;

import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.model.report.AuditReport;
import berth.model.report.TimelineEntry;
import berth.model.report.UsageReading;
import berth.model.secret.Sealed;
import berth.workflows.info.ClusterSettings;
import berth.workflows.info.MountFinding;
import berth.workflows.ledger.Disk;
import berth.workflows.ledger.SavedVolume;
import berth.workflows.message.RevertOrder;
import berth.workflows.protocol.ControllerListener;
import berth.workflows.protocol.CopySource;
import berth.workflows.protocol.RefusalFailures;
import berth.workflows.protocol.Start;
import berth.workflows.protocol.VolumeSignals;
import berth.workflows.volume.request.AdoptRequest;
import berth.workflows.volume.request.AttachRequest;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.request.DeleteRequest;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.request.Drift;
import berth.workflows.volume.rules.Volume;
import berth.workflows.volume.view.AttachmentView;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A volume and its attachments, for as long as berth knows it. Updates throw what {@link RefusalFailures} can read. */
@WorkflowInterface
public interface VolumeWorkflow extends VolumeSignals, ControllerListener, CopySource {
    String TYPE = "Volume";
    String FORESTALL = "forestall";
    String ATTACH = "attach";
    String DETACH_AND_REPORT = "detachAndReport";

    @WorkflowMethod(name = TYPE)
    void run(Start<Volume> start);

    /** The record that a PUT went to, and the change that it waits for. */
    record Defined(String uid, long change) {}

    @UpdateMethod
    Defined define(DefineRequest request);

    @UpdateValidatorMethod(updateName = "define")
    void checkDefine(DefineRequest request);

    @UpdateMethod
    void delete(DeleteRequest request);

    @UpdateValidatorMethod(updateName = "delete")
    void checkDelete(DeleteRequest request);

    /** A DELETE whose sender found no volume. It starts the workflow, so that an earlier PUT cannot follow it. */
    @SignalMethod(name = FORESTALL)
    void forestall(DeleteRequest request);

    /** With {@code holds} it answers once the work has ended, if that is soon. 0.1.0's API does not send that. */
    @UpdateMethod(name = ATTACH)
    AttachmentView attach(AttachRequest request, boolean holds);

    @UpdateValidatorMethod(updateName = ATTACH)
    void checkAttach(AttachRequest request, boolean holds);

    /** The attachments that a DELETE covers, and the first of them as it was last seen. */
    record Detaching(List<String> uids, @Nullable AttachmentView last, boolean finished) {}

    @UpdateMethod(name = DETACH_AND_REPORT)
    Detaching detachAndReport(DetachRequest request, boolean holds);

    @UpdateValidatorMethod(updateName = DETACH_AND_REPORT)
    void checkDetach(DetachRequest request, boolean holds);

    /** For when no worker takes the Update at once. A Signal is stored even with none running. */
    @SignalMethod
    void detach(DetachRequest request);

    @UpdateMethod
    void force(DetachRequest request);

    @UpdateValidatorMethod(updateName = "force")
    void checkForce(DetachRequest request);

    /** Returns the volume that gets the data which is replaced. */
    @UpdateMethod
    VolumeId revert(RevertOrder order);

    @UpdateValidatorMethod(updateName = "revert")
    void checkRevert(RevertOrder order);

    /** The spare of a revert takes the disk of {@code old}, and returns its own. */
    @UpdateMethod
    Disk exchange(RevertOrder order, SavedVolume old);

    @UpdateValidatorMethod(updateName = "exchange")
    void checkExchange(RevertOrder order, SavedVolume old);

    /** A node's reading that {@code autoGrow} must hear of. */
    @SignalMethod
    void usageRead(UsageReading reading);

    @UpdateMethod
    AuditReport reconcile(Drift drift);

    /** Swaps sealed secrets, by their texts, for the same secrets under another key. */
    @UpdateMethod
    void reseal(Map<String, Sealed> replacements);

    /** Makes the record if there is none. Returns what it changed. */
    @UpdateMethod
    AdoptRequest.Outcome adopt(AdoptRequest request);

    @UpdateValidatorMethod(updateName = "adopt")
    void checkAdopt(AdoptRequest request);

    /** Ends this record without a call, since a host holds its disk as the newer volume {@code by}. */
    @UpdateMethod
    void supersede(VolumeId by);

    @UpdateValidatorMethod(updateName = "supersede")
    void checkSupersede(VolumeId by);

    @SignalMethod
    void foundLarger(long bytes);

    @SignalMethod
    void mountLost(NodeId node, AttachmentName name);

    @SignalMethod
    void mountChecked(NodeId node, AttachmentName name, MountFinding finding);

    @SignalMethod
    void settingsChanged(ClusterSettings settings);

    @QueryMethod
    List<TimelineEntry> timeline();
}
