package berth.workflows.protocol;

import io.temporal.workflow.SignalMethod;
import java.util.List;

/** What volumes tell an owner, of the attachment with that uid. */
public interface OwnerSignals {
    @SignalMethod
    void left(String uid);

    @SignalMethod
    void allLeft(List<String> uids);

    @SignalMethod
    void remind(String uid);

    @SignalMethod
    void remindAll(List<String> uids);
}
