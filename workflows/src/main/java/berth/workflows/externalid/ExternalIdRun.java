package berth.workflows.externalid;

import berth.model.id.ExternalVolumeId;
import berth.model.id.VolumeId;
import io.temporal.workflow.Workflow;

/** Holds an external ID until it is released. */
public final class ExternalIdRun implements ExternalIdWorkflow {
    private boolean released;

    @Override
    public void hold(VolumeId holder, ExternalVolumeId externalId) {
        Workflow.newDetachedCancellationScope(() -> Workflow.await(() -> released))
                .run();
    }

    @Override
    public void release() {
        released = true;
    }
}
