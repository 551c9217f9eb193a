package berth.api.problem;

import berth.model.problem.Refusal;
import berth.model.rest.ProblemJson;
import berth.model.rest.volume.AttachmentJson;
import java.util.Map;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** A refusal with its problem document. It is an answer, not a fault, so it has no stack trace. */
public final class ProblemException extends RuntimeException {
    private final ProblemJson problem;

    public ProblemException(int status, String code, String detail) {
        this(status, code, detail, null);
    }

    private ProblemException(int status, String code, String detail, @Nullable AttachmentJson attachment) {
        super(detail, null, false, false);
        problem = new ProblemJson(HttpStatus.getMessage(status), status, code, detail, attachment);
    }

    public static ProblemException of(Refusal refusal, @Nullable AttachmentJson failed) {
        return new ProblemException(
                refusal.status(), refusal.code(), refusal.problem().detail(), failed);
    }

    public static ProblemException malformed(String detail) {
        return new ProblemException(400, "malformed", detail);
    }

    public static ProblemException noSuchRoute() {
        return new ProblemException(
                404, "not-found", "There is no such route. Most start with /v1/clusters/{cluster}; /docs lists all.");
    }

    public static ProblemException stopping() {
        return new ProblemException(
                503, "unavailable", "This API process is stopping. Work that it began goes on; repeat the request.");
    }

    public static ProblemException internal() {
        return new ProblemException(
                500, "internal", "berth failed to handle this request. The API's log has the cause.");
    }

    public ProblemJson problem() {
        return problem;
    }

    /** The headers that HTTP asks for with this status. */
    public Map<String, String> headers() {
        return switch (problem.status()) {
            case 401 -> Map.of("WWW-Authenticate", "Bearer realm=\"berth\"");
            case 429, 503 -> Map.of("Retry-After", "1");
            default -> Map.of();
        };
    }
}
