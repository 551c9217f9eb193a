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
public final class RawRestClient {
    private static final ObjectMapper JSON =
            JsonMapper.builder().enable(JsonReadFeature.ALLOW_SINGLE_QUOTES).build();
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private static final Duration PAST_LONGEST_WAIT = Duration.ofMinutes(11);
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final String base;
    private final boolean retries;

    public RawRestClient(String base) {
        this(base, false);
    }

    private RawRestClient(String base, boolean retries) {
        this.base = base;
        this.retries = retries;
    }

    public String base() {
        return base;
    }

    /** A client whose paths are under one cluster. */
    public RawRestClient cluster(String name) {
        return new RawRestClient(base + "/v1/clusters/" + name, retries);
    }

    /** A client that sends a request again while it gets no answer, a 429 or a 503, as the API asks of its callers. */
    public RawRestClient retrying() {
        return new RawRestClient(base, true);
    }

    public RawResponse get(String path) {
        return send("GET", path, "");
    }

    public RawResponse put(String path, String body) {
        return send("PUT", path, body);
    }

    public RawResponse post(String path) {
        return send("POST", path, "");
    }

    public RawResponse delete(String path) {
        return send("DELETE", path, "");
    }

    /** Never fails: a request that gets no answer has the status 0. */
    public RawResponse send(String method, String path, String body) {
        Instant giveUp = Instant.now().plus(Await.LIMIT);
        RawResponse answer = sendOnce(method, path, body);
        while (retries && answer.undecided() && Instant.now().isBefore(giveUp)) {
            Await.letPass(PAUSE);
            answer = sendOnce(method, path, body);
        }
        return answer;
    }

    /** Sends once, and holds no thread while it waits. */
    public CompletableFuture<RawResponse> begin(String method, String path, String body) {
        return HTTP.sendAsync(request(method, path, body), HttpResponse.BodyHandlers.ofString())
                .handle((response, failure) ->
                        failure == null ? answer(method, path, response) : noAnswer(method, path, failure));
    }

    private RawResponse sendOnce(String method, String path, String body) {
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

    private static RawResponse answer(String method, String path, HttpResponse<String> response) {
        return new RawResponse(
                method + " " + path,
                response.statusCode(),
                parse(response.body()),
                response.headers().map());
    }

    private static RawResponse noAnswer(String method, String path, Throwable failure) {
        return new RawResponse(method + " " + path, 0, TextNode.valueOf(failure.toString()), Map.of());
    }

    /** Repeats a GET until its answer passes. A failure shows the last answer. */
    public RawResponse await(String path, String what, Predicate<RawResponse> passes) {
        AtomicReference<String> last = new AtomicReference<>("none");
        try {
            return Await.that(what).until(() -> get(path), answer -> {
                last.set(answer.toString());
                return passes.test(answer);
            });
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("Waited in vain for " + what + ". Last answer: " + last.get(), e);
        }
    }

    /** Waits until a member, such as {@code state}, has a value. */
    public RawResponse await(String path, String member, String value) {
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
