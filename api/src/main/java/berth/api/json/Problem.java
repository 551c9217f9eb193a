package berth.api.json;

import berth.api.answers.AttachmentJson;
import berth.model.problem.Refusal;
import java.util.Map;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** An RFC 9457 problem document. Its {@code type} is the default, so its title is the status's own. */
public record Problem(
        String title,
        int status,
        @Doc("Stable, for programs.") String code,
        @Doc("The cause and the remedy, for people.") String detail,

        @Doc("The attachment that failed, with its lastError.") @Nullable
        AttachmentJson attachment) {
    public static final String MEDIA_TYPE = "application/problem+json";

    public static Problem of(int status, String code, String detail) {
        return new Problem(HttpStatus.getMessage(status), status, code, detail, null);
    }

    public static Problem of(Refusal refusal) {
        return of(refusal.status(), refusal.code(), refusal.problem().detail());
    }

    public static Problem malformed(String detail) {
        return of(400, "malformed", detail);
    }

    public static Problem noSuchRoute() {
        return of(404, "not-found", "There is no such route. Most start with /v1/clusters/{cluster}; /docs lists all.");
    }

    public static Problem stopping() {
        return of(503, "unavailable", "This API process is stopping. Work that it began goes on; repeat the request.");
    }

    public static Problem internal() {
        return of(500, "internal", "berth failed to handle this request. The API's log has the cause.");
    }

    public Problem about(AttachmentJson failed) {
        return new Problem(title, status, code, detail, failed);
    }

    /** The headers that HTTP asks for with this status. */
    public Map<String, String> headers() {
        return switch (status) {
            case 401 -> Map.of("WWW-Authenticate", "Bearer realm=\"berth\"");
            case 429, 503 -> Map.of("Retry-After", "1");
            default -> Map.of();
        };
    }
}
