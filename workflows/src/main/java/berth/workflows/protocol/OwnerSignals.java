package berth.workflows.protocol;

import io.temporal.workflow.SignalMethod;

/** What volumes tell an owner, of the attachment with that uid. */
public interface OwnerSignals {
    @SignalMethod
    void left(String uid);

    @SignalMethod
    void remind(String uid);
}
