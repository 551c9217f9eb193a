package berth.api.json;

/** A refusal by the HTTP layer itself. It is an answer, not a fault, so it has no stack trace. */
public final class ProblemException extends RuntimeException {
    private final Problem problem;

    public ProblemException(int status, String code, String detail) {
        this(Problem.of(status, code, detail));
    }

    public ProblemException(Problem problem) {
        super(problem.detail(), null, false, false);
        this.problem = problem;
    }

    public Problem problem() {
        return problem;
    }
}
