package berth.temporal;

import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;

/** Sends Updates, under whatever limit its process needs. */
public interface UpdateSender {
    UpdateSender DIRECT = (workflowId, update) -> TemporalCalls.ifRunning(update);

    /** False if the workflow is not running. */
    boolean command(String workflowId, Runnable update);

    static Refusal stale(String workflowId) {
        return ProblemCode.STALE_REQUEST.refusal(
                "Workflow %s ended while the request was on its way. Send it again.", workflowId);
    }
}
