package berth.workflows.protocol;

import berth.workflows.message.Dependant;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;

/** A volume or snapshot, as the source of a copy. */
public interface CopySource {
    String ADD_DEPENDANT = "addDependant";
    String COPY_DONE = "copyDone";

    @UpdateMethod(name = ADD_DEPENDANT)
    void addDependant(Dependant copy);

    @UpdateValidatorMethod(updateName = ADD_DEPENDANT)
    void checkDependant(Dependant copy);

    @SignalMethod(name = COPY_DONE)
    void copyDone(String uid);
}
