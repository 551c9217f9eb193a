package berth.workflows.message;

import berth.model.id.ClusterId;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.SendWindow;
import java.util.List;

/** Asks which of an owner's claims have no attachment. */
public record ClaimCheck(SendWindow window, ClusterId cluster, List<OwnerClaim> claims) implements Call {
    /** By their uids. */
    public record Unheld(List<String> uids) implements Reply {}
}
