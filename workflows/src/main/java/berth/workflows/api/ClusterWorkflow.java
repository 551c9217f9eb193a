package berth.workflows.api;

import berth.core.ClusterSettings;
import berth.core.ClusterState;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** A cluster's settings. */
@WorkflowInterface
public interface ClusterWorkflow {
    String TYPE = "Cluster";

    @WorkflowMethod(name = TYPE)
    void run(Start<ClusterState> start);

    @SignalMethod
    void configure(ClusterSettings settings);
}
