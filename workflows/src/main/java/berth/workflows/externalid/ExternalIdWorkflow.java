package berth.workflows.externalid;

import berth.model.id.ExternalVolumeId;
import berth.model.id.VolumeId;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Does nothing. While it runs, its unique workflow ID keeps a second volume off one external ID. */
@WorkflowInterface
public interface ExternalIdWorkflow {
    String TYPE = "ExternalId";
    String RELEASE = "release";

    @WorkflowMethod(name = TYPE)
    void hold(VolumeId holder, ExternalVolumeId externalId);

    @SignalMethod(name = RELEASE)
    void release();
}
