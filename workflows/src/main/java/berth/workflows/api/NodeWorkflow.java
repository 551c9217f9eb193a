package berth.workflows.api;

import berth.core.Stamp;
import berth.core.entity.Notice;
import berth.core.node.Debt;
import berth.core.node.NodeClaim;
import berth.core.node.NodeReport;
import berth.core.node.NodeState;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** A host: its plugins and boot ID, its drain and fence, and the volumes that claim it. */
@WorkflowInterface
public interface NodeWorkflow {
    String TYPE = "Node";

    @WorkflowMethod(name = TYPE)
    void run(Start<NodeState> start);

    enum Order {
        DRAIN,
        UNDRAIN,
        /** Refused while the node's worker answers a ping. */
        FENCE,
        FORCE_FENCE,
        UNFENCE,
        DELETE
    }

    @UpdateMethod
    void order(Order order, Stamp stamp);

    @UpdateValidatorMethod(updateName = "order")
    void checkOrder(Order order, Stamp stamp);

    @SignalMethod
    void report(NodeReport report);

    @SignalMethod
    void claim(NodeClaim claim);

    @SignalMethod
    void leave(Notice.LeaveNode notice);

    @SignalMethod
    void owe(Debt debt);

    @SignalMethod(name = Retriable.SIGNAL)
    void retryNow();
}
