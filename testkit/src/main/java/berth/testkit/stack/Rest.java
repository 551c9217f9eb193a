package berth.testkit.stack;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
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

    private final String base;
    private final Duration timeout;

    public Rest(String base) {
        this(base, Duration.ofMinutes(11));
    }

    private Rest(String base, Duration timeout) {
        this.base = base;
        this.timeout = timeout;
    }

    public String base() {
        return base;
    }

    /** A client whose paths are under one cluster. */
    public Rest cluster(String name) {
        return new Rest(base + "/v1/clusters/" + name, timeout);
    }

    public Rest givingUpAfter(Duration limit) {
        return new Rest(base, limit);
    }

    public Answer get(String path) {
        return send("GET", path, "").join();
    }

    public Answer put(String path, String body) {
        return send("PUT", path, body).join();
    }

    public Answer post(String path) {
        return send("POST", path, "").join();
    }

    public Answer delete(String path) {
        return send("DELETE", path, "").join();
    }

    /** Never fails: a request that gets no answer has the status 0. */
    public CompletableFuture<Answer> send(String method, String path, String body) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(base + path)).timeout(timeout);
        if (body.isEmpty()) {
            request.method(method, HttpRequest.BodyPublishers.noBody());
        } else {
            request.header("Content-Type", "application/json")
                    .method(
                            method,
                            HttpRequest.BodyPublishers.ofString(parse(body).toString()));
        }
        String line = method + " " + path;
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .thenApply(answer -> new Answer(
                        line,
                        answer.statusCode(),
                        parse(answer.body()),
                        answer.headers().map()))
                .exceptionally(failure -> new Answer(line, 0, TextNode.valueOf(failure.toString()), Map.of()));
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
