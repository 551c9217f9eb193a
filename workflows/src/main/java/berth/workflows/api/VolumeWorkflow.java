package berth.workflows.api;

import berth.core.ClusterSettings;
import berth.core.entity.Notice;
import berth.core.id.AttachmentName;
import berth.core.id.NodeId;
import berth.core.node.NodeNews;
import berth.core.secret.Sealed;
import berth.core.view.AttachmentView;
import berth.core.view.AuditReport;
import berth.core.view.TimelineEntry;
import berth.core.volume.AttachRequest;
import berth.core.volume.Definition;
import berth.core.volume.Deletion;
import berth.core.volume.DetachRequest;
import berth.core.volume.Drift;
import berth.core.volume.Volume;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.List;
import java.util.Map;

/** A volume and its attachments, for as long as berth knows it. Updates throw what {@link Refusals} can read. */
@WorkflowInterface
public interface VolumeWorkflow extends ControllerListener {
    String TYPE = "Volume";

    @WorkflowMethod(name = TYPE)
    void run(Start<Volume> start);

    /** The record that a PUT went to, and the change that it waits for. */
    record Defined(String uid, long change) {}

    @UpdateMethod
    Defined define(Definition request);

    @UpdateValidatorMethod(updateName = "define")
    void checkDefine(Definition request);

    @UpdateMethod
    void delete(Deletion request);

    @UpdateValidatorMethod(updateName = "delete")
    void checkDelete(Deletion request);

    @UpdateMethod
    AttachmentView attach(AttachRequest request);

    @UpdateValidatorMethod(updateName = "attach")
    void checkAttach(AttachRequest request);

    /** A Signal, so that it is stored even with no worker running. */
    @SignalMethod
    void detach(DetachRequest request);

    @UpdateMethod
    void force(DetachRequest request);

    @UpdateValidatorMethod(updateName = "force")
    void checkForce(DetachRequest request);

    @UpdateMethod
    AuditReport reconcile(Drift drift);

    /** Swaps sealed secrets, by their texts, for the same secrets under another key. */
    @UpdateMethod
    void reseal(Map<String, Sealed> replacements);

    @SignalMethod
    void release(Notice.Release request);

    @SignalMethod
    void nodeChanged(NodeNews news);

    @SignalMethod
    void mountLost(NodeId node, AttachmentName name);

    @SignalMethod
    void settingsChanged(ClusterSettings settings);

    @SignalMethod(name = Retriable.SIGNAL)
    void retryNow();

    @QueryMethod
    List<TimelineEntry> timeline();
}
