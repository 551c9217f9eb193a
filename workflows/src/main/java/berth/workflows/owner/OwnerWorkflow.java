package berth.workflows.owner;

import berth.workflows.message.OwnerClaim;
import berth.workflows.message.Stamp;
import berth.workflows.owner.rules.OwnerState;
import berth.workflows.owner.rules.OwnerView;
import berth.workflows.protocol.OwnerSignals;
import berth.workflows.protocol.Start;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An owner's claims and lease. Renewals end here, and stay out of the histories of its volumes. */
@WorkflowInterface
public interface OwnerWorkflow extends OwnerSignals {
    String TYPE = "Owner";

    @WorkflowMethod(name = TYPE)
    void run(Start<OwnerState> start);

    /** Recorded before the attach is sent, so that no attachment exists that its owner does not know of. */
    @UpdateMethod
    void claim(OwnerClaim claim, Stamp stamp);

    @UpdateValidatorMethod(updateName = "claim")
    void checkClaim(OwnerClaim claim, Stamp stamp);

    /** The claim of an attachment that a host holds. {@code stamp} is that of the report. */
    @UpdateMethod
    void adopt(OwnerClaim claim, Instant sentAt, Stamp stamp);

    @UpdateValidatorMethod(updateName = "adopt")
    void checkAdopt(OwnerClaim claim, Instant sentAt, Stamp stamp);

    @UpdateMethod
    OwnerView renew(@Nullable Duration lease, Stamp stamp);

    @UpdateValidatorMethod(updateName = "renew")
    void checkRenew(@Nullable Duration lease, Stamp stamp);

    @SignalMethod
    void release(Stamp stamp);
}
