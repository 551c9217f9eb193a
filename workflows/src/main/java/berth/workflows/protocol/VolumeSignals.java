package berth.workflows.protocol;

import berth.workflows.message.Message;
import berth.workflows.message.NodeUpdate;
import io.temporal.workflow.SignalMethod;
import java.util.List;

/** What nodes and owners tell a volume. */
public interface VolumeSignals {
    @SignalMethod
    void nodeChanged(NodeUpdate update);

    @SignalMethod
    void release(Message.Release request);

    @SignalMethod
    void releaseAll(List<Message.Release> requests);

    @SignalMethod(name = Retriable.SIGNAL)
    void retryNow();

    @SignalMethod
    void revertDone();
}
