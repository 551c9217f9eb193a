package berth.workflows.cluster;

import berth.workflows.cluster.rules.ClusterState;
import berth.workflows.info.ClusterSettings;
import berth.workflows.protocol.Start;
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
