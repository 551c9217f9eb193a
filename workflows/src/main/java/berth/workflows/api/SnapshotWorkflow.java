package berth.workflows.api;

import berth.core.Stamp;
import berth.core.secret.Credentials;
import berth.core.snapshot.SnapshotRequest;
import berth.core.snapshot.SnapshotState;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** A snapshot's life. */
@WorkflowInterface
public interface SnapshotWorkflow extends ControllerListener {
    String TYPE = "Snapshot";

    @WorkflowMethod(name = TYPE)
    void run(Start<SnapshotState> start);

    @UpdateMethod
    void define(SnapshotRequest request);

    @UpdateValidatorMethod(updateName = "define")
    void checkDefine(SnapshotRequest request);

    @UpdateMethod
    void delete(boolean force, Stamp stamp);

    @UpdateValidatorMethod(updateName = "delete")
    void checkDelete(boolean force, Stamp stamp);

    @UpdateMethod
    void renewCredentials(Credentials credentials);

    @SignalMethod(name = Retriable.SIGNAL)
    void retryNow();
}
