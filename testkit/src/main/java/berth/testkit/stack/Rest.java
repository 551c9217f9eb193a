package berth.testkit.stack;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.awaitility.core.ConditionTimeoutException;

/** A REST client that shares no code with berth's own. Bodies are JSON in which single quotes may stand for double. */
public final class Rest {
    private static final ObjectMapper JSON =
            JsonMapper.builder().enable(JsonReadFeature.ALLOW_SINGLE_QUOTES).build();
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private static final Duration PAST_LONGEST_WAIT = Duration.ofMinutes(11);
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final String base;
    private final boolean insists;

    public Rest(String base) {
        this(base, false);
    }

    private Rest(String base, boolean insists) {
        this.base = base;
        this.insists = insists;
    }

    public String base() {
        return base;
    }

    /** A client whose paths are under one cluster. */
    public Rest cluster(String name) {
        return new Rest(base + "/v1/clusters/" + name, insists);
    }

    /** A client that sends a request again while it gets no answer, a 429 or a 503, as the API asks of its callers. */
    public Rest insisting() {
        return new Rest(base, true);
    }

    public Answer get(String path) {
        return send("GET", path, "");
    }

    public Answer put(String path, String body) {
        return send("PUT", path, body);
    }

    public Answer post(String path) {
        return send("POST", path, "");
    }

    public Answer delete(String path) {
        return send("DELETE", path, "");
    }

    /** Never fails: a request that gets no answer has the status 0. */
    public Answer send(String method, String path, String body) {
        Instant giveUp = Instant.now().plus(Patience.LIMIT);
        Answer answer = sendOnce(method, path, body);
        while (insists && answer.undecided() && Instant.now().isBefore(giveUp)) {
            Patience.letPass(PAUSE);
            answer = sendOnce(method, path, body);
        }
        return answer;
    }

    /** Sends once, and holds no thread while it waits. */
    public CompletableFuture<Answer> begin(String method, String path, String body) {
        return HTTP.sendAsync(request(method, path, body), HttpResponse.BodyHandlers.ofString())
                .handle((response, failure) ->
                        failure == null ? answer(method, path, response) : noAnswer(method, path, failure));
    }

    private Answer sendOnce(String method, String path, String body) {
        try {
            return answer(method, path, HTTP.send(request(method, path, body), HttpResponse.BodyHandlers.ofString()));
        } catch (IOException e) {
            return noAnswer(method, path, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private HttpRequest request(String method, String path, String body) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(base + path)).timeout(PAST_LONGEST_WAIT);
        if (body.isEmpty()) {
            return request.method(method, HttpRequest.BodyPublishers.noBody()).build();
        }
        return request.header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(parse(body).toString()))
                .build();
    }

    private static Answer answer(String method, String path, HttpResponse<String> response) {
        return new Answer(
                method + " " + path,
                response.statusCode(),
                parse(response.body()),
                response.headers().map());
    }

    private static Answer noAnswer(String method, String path, Throwable failure) {
        return new Answer(method + " " + path, 0, TextNode.valueOf(failure.toString()), Map.of());
    }

    /** Repeats a GET until its answer passes. A failure shows the last answer. */
    public Answer await(String path, String what, Predicate<Answer> passes) {
        AtomicReference<String> last = new AtomicReference<>("none");
        try {
            return Patience.await(what).until(() -> get(path), answer -> {
                last.set(answer.toString());
                return passes.test(answer);
            });
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("Waited in vain for " + what + ". Last answer: " + last.get(), e);
        }
    }

    /** Waits until a member, such as {@code state}, has a value. */
    public Answer await(String path, String member, String value) {
        return await(path, member + " = " + value, answer -> answer.text(member).equals(value));
    }

    public void awaitGone(String path) {
        await(path, "a 404", answer -> answer.status() == 404);
    }

    /** What is not JSON becomes a JSON string. */
    public static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            return TextNode.valueOf(text);
        }
    }
}
