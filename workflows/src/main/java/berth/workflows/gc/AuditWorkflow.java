package berth.workflows.gc;

import berth.model.id.ClusterId;
import berth.model.report.AuditReport;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** One comparison of a cluster with its storage. Its workflow ID is fixed, so two never overlap. */
@WorkflowInterface
public interface AuditWorkflow {
    /** One {@code byOperator} also retries what is stuck, and waits for a running audit instead of yielding to it. */
    record Request(ClusterId cluster, boolean byOperator, boolean detachStrays) {}

    @WorkflowMethod(name = "Audit")
    AuditReport run(Request request);

    /** What a POST or the Schedule starts, under an ID of its own. It starts the audit when none is running. */
    @WorkflowInterface
    interface Turn {
        @WorkflowMethod(name = "AuditTurn")
        AuditReport run(Request request);

        /** An answer shows that a cluster worker has taken the request up. */
        @UpdateMethod
        void acknowledge();
    }
}
