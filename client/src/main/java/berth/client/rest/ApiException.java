package berth.client.rest;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** A request was refused, or got no answer. The message names the cause and the remedy; it may quote a driver. */
public final class ApiException extends RuntimeException {
    private static final int NO_ANSWER = 0;

    private final int status;
    private final String detail;
    private final JsonNode problem;

    ApiException(int status, String detail, JsonNode problem, @Nullable Throwable cause) {
        super(detail, cause);
        this.status = status;
        this.detail = detail;
        this.problem = problem;
    }

    static ApiException noAnswer(String code, String detail, Throwable cause) {
        return new ApiException(
                NO_ANSWER, detail, Json.object().put("code", code).put("detail", detail), cause);
    }

    /** Something answered, but not as berth would: a proxy, or another service. */
    static ApiException foreign(int status, String detail) {
        JsonNode problem =
                Json.object().put("status", status).put("code", "bad-answer").put("detail", detail);
        return new ApiException(status, detail, problem, null);
    }

    /** The HTTP status, or 0 if no answer came. A change may then have taken effect or not. */
    public int status() {
        return status;
    }

    /** The problem's code, or one of the client's own: {@code unreachable}, {@code tls}, {@code bad-answer}. */
    public String code() {
        return problem.path("code").asText("");
    }

    /** The whole problem document. */
    public JsonNode problem() {
        return problem;
    }

    /** Whether berth itself said that the thing does not exist. */
    public boolean isNotFound() {
        return status == 404 && !code().equals("bad-answer");
    }

    /** Whether the same request may succeed later. */
    public boolean isTransient() {
        return code().equals("unreachable") || status == 429 || status >= 500;
    }

    @Override
    public String getMessage() {
        return detail;
    }
}
