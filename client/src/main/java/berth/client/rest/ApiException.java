package berth.client.rest;

import berth.model.problem.ProblemCode;
import berth.model.rest.ProblemJson;
import org.jspecify.annotations.Nullable;

/** A request was refused, or got no answer. The message names the cause and the remedy; it may quote a driver. */
public final class ApiException extends RuntimeException {
    private static final int NO_ANSWER = 0;

    /** What {@code --json} prints when the API gave no problem document. */
    private record OwnProblem(@Nullable Integer status, String code, String detail) {}

    private final int status;
    private final ProblemJson problem;
    private final RawJson json;

    private ApiException(int status, ProblemJson problem, RawJson json, @Nullable Throwable cause) {
        super(problem.detail(), cause);
        this.status = status;
        this.problem = problem;
        this.json = json;
    }

    static ApiException refused(int status, ProblemJson problem, RawJson json) {
        return new ApiException(status, problem, json, null);
    }

    static ApiException noAnswer(String code, String detail, Throwable cause) {
        return own(NO_ANSWER, code, detail, cause);
    }

    /** Something answered, but not as berth would: a proxy, or another service. */
    static ApiException foreign(int status, String detail) {
        return own(status, "bad-answer", detail, null);
    }

    private static ApiException own(int status, String code, String detail, @Nullable Throwable cause) {
        RawJson json = RawJson.of(new OwnProblem(status == NO_ANSWER ? null : status, code, detail));
        return new ApiException(status, new ProblemJson("", status, code, detail, null), json, cause);
    }

    /** The HTTP status, or 0 if no answer came. A change may then have taken effect or not. */
    public int status() {
        return status;
    }

    public boolean is(ProblemCode code) {
        return problem.is(code);
    }

    /** Its code may also be one of the client's own: {@code unreachable}, {@code tls} or {@code bad-answer}. */
    public ProblemJson problem() {
        return problem;
    }

    /** The whole problem document. */
    public RawJson json() {
        return json;
    }

    /** Whether berth itself said that the thing does not exist. A mistyped cluster says nothing of the thing. */
    public boolean isNotFound() {
        return status == 404 && !"bad-answer".equals(problem.code()) && !is(ProblemCode.UNKNOWN_CLUSTER);
    }

    /** Whether the same request may succeed later. */
    public boolean isTransient() {
        return "unreachable".equals(problem.code()) || status == 429 || status >= 500;
    }

    @Override
    public String getMessage() {
        return problem.detail();
    }
}
