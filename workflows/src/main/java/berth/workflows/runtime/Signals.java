package berth.workflows.runtime;

import berth.workflows.message.Message;
import berth.workflows.protocol.CopySource;
import berth.workflows.protocol.NodeSignals;
import berth.workflows.protocol.OwnerSignals;
import berth.workflows.protocol.PluginSignals;
import berth.workflows.protocol.VolumeSignals;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.List;

/** The Signal that carries each {@link Message}. */
public interface Signals {
    Promise<Void> send(String workflowId, Message message);

    /** For the messages that hold all that their Signal needs. */
    static Promise<Void> standard(String to, Message message) {
        if (message instanceof Message.ClaimNode m) {
            return Async.procedure(stub(NodeSignals.class, to)::claim, m.claim());
        } else if (message instanceof Message.LeaveNode m) {
            return Async.procedure(stub(NodeSignals.class, to)::leave, m);
        } else if (message instanceof Message.DeferCleanup m) {
            return Async.procedure(stub(NodeSignals.class, to)::owe, m.cleanup());
        } else if (message instanceof Message.CleanupDone) {
            return Async.procedure(stub(VolumeSignals.class, to)::retryNow);
        } else if (message instanceof Message.RevertDone) {
            return Async.procedure(stub(VolumeSignals.class, to)::revertDone);
        } else if (message instanceof Message.Release m) {
            return Async.procedure(stub(VolumeSignals.class, to)::release, m);
        } else if (message instanceof Message.NodeReported m) {
            return Async.procedure(stub(PluginSignals.class, to)::nodeReported, m);
        } else if (message instanceof Message.AwaitController m) {
            return Async.procedure(
                    stub(PluginSignals.class, to)::await, Workflow.getInfo().getWorkflowId(), m.seenVersion());
        } else if (message instanceof Message.CopyDone m) {
            return Async.procedure(stub(CopySource.class, to)::copyDone, m.uid());
        } else if (message instanceof Message.NodeIdShared m) {
            return Async.procedure(stub(NodeSignals.class, to)::idShared, m);
        } else if (message instanceof Message.LeaveOwner m) {
            return Async.procedure(stub(OwnerSignals.class, to)::left, m.uid());
        } else if (message instanceof Message.RemindOwner m) {
            return Async.procedure(stub(OwnerSignals.class, to)::remind, m.uid());
        }
        throw new IllegalStateException(
                "This berth has no Signal for " + message + " to " + to + ". Upgrade this cluster worker.");
    }

    /** For messages of one kind that {@link Message#batches}. */
    static Promise<Void> batch(String to, List<Message> messages) {
        if (messages.get(0) instanceof Message.Release) {
            return Async.procedure(
                    stub(VolumeSignals.class, to)::releaseAll,
                    messages.stream().map(Message.Release.class::cast).toList());
        }
        if (messages.get(0) instanceof Message.RemindOwner) {
            return Async.procedure(
                    stub(OwnerSignals.class, to)::remindAll,
                    messages.stream()
                            .map(each -> ((Message.RemindOwner) each).uid())
                            .toList());
        }
        return Async.procedure(
                stub(OwnerSignals.class, to)::allLeft,
                messages.stream().map(each -> ((Message.LeaveOwner) each).uid()).toList());
    }

    static <W> W stub(Class<W> signals, String workflowId) {
        return Workflow.newExternalWorkflowStub(signals, workflowId);
    }
}
