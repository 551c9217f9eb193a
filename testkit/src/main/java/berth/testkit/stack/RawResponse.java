package berth.testkit.stack;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;

/**
 * What the API answered.
 *
 * @param status 0 when no answer came
 * @param headers by name, in any letter case
 */
public record RawResponse(String request, int status, JsonNode body, Map<String, List<String>> headers) {
    /** Fails, with the whole answer in the message, unless the status is one of these. */
    public RawResponse expect(int... statuses) {
        if (Arrays.stream(statuses).noneMatch(expected -> expected == status)) {
            throw new AssertionError("Expected " + Arrays.toString(statuses) + " from " + this);
        }
        return this;
    }

    public RawResponse expectProblem(int expectedStatus, String code) {
        if (status != expectedStatus || !text("code").equals(code)) {
            throw new AssertionError("Expected " + expectedStatus + " " + code + " from " + this);
        }
        return this;
    }

    /** Whether the request may or may not have taken effect, and is worth sending again. */
    public boolean undecided() {
        return status == 0 || status == 429 || status == 503;
    }

    /** The member at a path such as {@code lastError/code}. */
    public JsonNode at(String path) {
        return body.at("/" + path);
    }

    /** Empty when the member is absent. */
    public String text(String path) {
        return at(path).asText("");
    }

    public List<JsonNode> list(String path) {
        return StreamSupport.stream(at(path).spliterator(), false).toList();
    }

    /** One member of each of a list's items. */
    public List<String> each(String member) {
        return list("items").stream().map(item -> item.path(member).asText()).toList();
    }

    @Override
    public String toString() {
        return request + ": " + status + " " + body;
    }
}
