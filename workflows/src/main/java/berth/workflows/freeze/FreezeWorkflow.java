package berth.workflows.freeze;

import berth.model.id.NodeId;
import berth.model.report.RecoveryEntry;
import berth.workflows.freeze.rules.FreezeState;
import berth.workflows.message.Stamp;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Instant;
import java.util.List;

/** A cluster is frozen while this runs. It starts with its memo, so a freeze takes effect with no worker. */
@WorkflowInterface
public interface FreezeWorkflow {
    String TYPE = "Freeze";

    @WorkflowMethod(name = TYPE)
    void run(FreezeState state);

    /** A node's ledger is in the records, for the freeze that began at {@code since}. */
    @SignalMethod
    void reported(NodeId node, Instant since, List<RecoveryEntry> entries);

    @UpdateMethod
    void thaw(Stamp stamp);

    @UpdateValidatorMethod(updateName = "thaw")
    void checkThaw(Stamp stamp);
}
