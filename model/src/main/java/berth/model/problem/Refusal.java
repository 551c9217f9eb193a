package berth.model.problem;

import berth.model.text.Kebab;

/** A request was turned down. The message is fit to show as it is. */
public class Refusal extends RuntimeException {
    private static final int NOT_FOUND = 404;

    private final Problem problem;
    private final int status;

    public Refusal(Problem problem) {
        this(problem, problem.code().status());
    }

    private Refusal(Problem problem, int status) {
        super(problem.detail(), null, false, false);
        this.problem = problem;
        this.status = status;
    }

    /** The same refusal for a thing that the URL names, not the body. */
    public Refusal asNotFound() {
        return new Refusal(problem, NOT_FOUND);
    }

    public Problem problem() {
        return problem;
    }

    public int status() {
        return status;
    }

    public String code() {
        return Kebab.of(problem.code());
    }
}
