package berth.workflows.protocol;

import berth.workflows.info.ControllerInfo;
import io.temporal.workflow.SignalMethod;

/** A workflow that may wait for news of a controller. */
public interface ControllerListener {
    String SIGNAL = "controllerChanged";

    @SignalMethod(name = SIGNAL)
    void controllerChanged(ControllerInfo info);
}
