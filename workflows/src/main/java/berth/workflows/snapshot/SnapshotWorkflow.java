package berth.workflows.snapshot;

import berth.model.secret.Credentials;
import berth.workflows.message.Stamp;
import berth.workflows.protocol.ControllerListener;
import berth.workflows.protocol.CopySource;
import berth.workflows.protocol.Retriable;
import berth.workflows.protocol.Start;
import berth.workflows.snapshot.rules.SnapshotRequest;
import berth.workflows.snapshot.rules.SnapshotState;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** A snapshot's life. */
@WorkflowInterface
public interface SnapshotWorkflow extends ControllerListener, CopySource {
    String TYPE = "Snapshot";
    String FORESTALL = "forestall";

    @WorkflowMethod(name = TYPE)
    void run(Start<SnapshotState> start);

    @UpdateMethod
    void define(SnapshotRequest request);

    @UpdateValidatorMethod(updateName = "define")
    void checkDefine(SnapshotRequest request);

    @UpdateMethod
    void delete(boolean force, Stamp stamp, boolean destroy);

    @UpdateValidatorMethod(updateName = "delete")
    void checkDelete(boolean force, Stamp stamp, boolean destroy);

    /** A DELETE whose sender found no snapshot. It starts the workflow, so that an earlier PUT cannot follow it. */
    @SignalMethod(name = FORESTALL)
    void forestall(Stamp stamp);

    @UpdateMethod
    void renewCredentials(Credentials credentials);

    @SignalMethod(name = Retriable.SIGNAL)
    void retryNow();
}
