package berth.workflows.entity;

import berth.core.id.ExternalVolumeId;
import berth.core.id.VolumeId;
import berth.workflows.api.ExternalIdWorkflow;
import io.temporal.workflow.Workflow;

/** Holds an external ID until it is released. */
final class ExternalIdRun implements ExternalIdWorkflow {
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
