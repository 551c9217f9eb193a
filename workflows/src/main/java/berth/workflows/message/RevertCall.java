package berth.workflows.message;

import berth.model.id.ClusterId;
import berth.model.problem.Problem;
import berth.workflows.ledger.Disk;
import berth.workflows.ledger.SavedVolume;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.SendWindow;
import org.jspecify.annotations.Nullable;

/** Has the spare volume of a revert made, and hands it the data of {@code volume}. */
public record RevertCall(SendWindow window, ClusterId cluster, RevertOrder order, SavedVolume volume) implements Call {
    /** It has the new disk, or else says why there is none and nothing has changed. */
    public record Outcome(@Nullable Disk disk, @Nullable Problem refusal) implements Reply {}
}
