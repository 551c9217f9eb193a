package berth.temporal;

import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;

/** A call ran out of time. That alone does not tell whether Temporal or a worker was away. */
public final class NoAnswer extends Refusal {
    public NoAnswer() {
        super(new Problem(
                ProblemCode.UNAVAILABLE, "Temporal did not answer in time. Check that it is up, and not overloaded."));
    }
}
