package berth.workflows.api;

import io.temporal.workflow.SignalMethod;

/** Any workflow that can be stuck, for callers that do not care which kind it is. */
public interface Retriable {
    String SIGNAL = "retryNow";

    @SignalMethod(name = SIGNAL)
    void retryNow();
}
