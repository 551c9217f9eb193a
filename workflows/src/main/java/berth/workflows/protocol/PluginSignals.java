package berth.workflows.protocol;

import berth.workflows.message.Message;
import io.temporal.workflow.SignalMethod;

/** What nodes, volumes and snapshots tell a plugin. */
public interface PluginSignals {
    @SignalMethod
    void nodeReported(Message.NodeReported message);

    @SignalMethod
    void await(String workflowId, long seenVersion);
}
