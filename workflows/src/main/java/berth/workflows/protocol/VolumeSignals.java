package berth.workflows.protocol;

import berth.workflows.message.Message;
import berth.workflows.message.NodeUpdate;
import io.temporal.workflow.SignalMethod;

/** What nodes and owners tell a volume. */
public interface VolumeSignals {
    @SignalMethod
    void nodeChanged(NodeUpdate update);

    @SignalMethod
    void release(Message.Release request);

    @SignalMethod(name = Retriable.SIGNAL)
    void retryNow();
}
