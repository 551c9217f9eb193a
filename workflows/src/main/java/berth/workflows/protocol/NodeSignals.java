package berth.workflows.protocol;

import berth.workflows.message.DeferredCleanup;
import berth.workflows.message.Message;
import berth.workflows.message.NodeClaim;
import io.temporal.workflow.SignalMethod;

/** What volumes and plugins tell a node. */
public interface NodeSignals {
    @SignalMethod
    void claim(NodeClaim claim);

    @SignalMethod
    void leave(Message.LeaveNode message);

    /** The node owes these undo calls, which its fence skipped. */
    @SignalMethod
    void owe(DeferredCleanup cleanup);

    @SignalMethod
    void idShared(Message.NodeIdShared message);
}
