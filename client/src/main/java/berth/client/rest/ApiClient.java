package berth.client.rest;

import berth.model.rest.ProblemJson;
import berth.model.text.Durations;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's REST API. Thread-safe. Every call blocks, ignores interrupts, and throws {@link ApiException} unless
 * the API accepts it. Built on {@code HttpURLConnection}, which starts far faster than {@code java.net.http}.
 */
public final class ApiClient {
    /** The longest that the API holds a request. */
    public static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    // The API answers within 10 s of its wait, even when Temporal is away.
    private static final Duration GRACE = Duration.ofSeconds(30);
    private static final int LARGEST_ANSWER = 64 << 20;

    /** A {@code ListJson} whose items are not bound yet. */
    private record RawPage(
            @Nullable List<RawJson> items, @Nullable String next) {}

    private final String address;
    private final String cluster;
    private final @Nullable String token;
    private final @Nullable SSLSocketFactory tls;
    private final Duration grace;

    ApiClient(String address, String cluster, @Nullable String token, @Nullable SSLSocketFactory tls) {
        this(address, cluster, token, tls, GRACE);
    }

    private ApiClient(
            String address, String cluster, @Nullable String token, @Nullable SSLSocketFactory tls, Duration grace) {
        this.address = address;
        this.cluster = cluster;
        this.token = token;
        this.tls = tls;
        this.grace = grace;
    }

    /** A client that gives up when the API is silent for this long beyond a request's wait. The default is 30 s. */
    public ApiClient withTimeout(Duration timeout) {
        return new ApiClient(address, cluster, token, tls, timeout);
    }

    public String cluster() {
        return cluster;
    }

    public <T> T get(ApiRoute<T> route) {
        return getAnswer(route).body();
    }

    public <T> ApiAnswer<T> getAnswer(ApiRoute<T> route) {
        return send("GET", route, null, Duration.ZERO, route.answerType());
    }

    /** Empty if the API says that there is no such thing. */
    public <T> Optional<T> find(ApiRoute<T> route) {
        try {
            return Optional.of(get(route));
        } catch (ApiException e) {
            if (e.isNotFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** The items of all pages. */
    public <T> List<T> list(ApiRoute<T> route) {
        return listAnswers(route).stream().map(ApiAnswer::body).toList();
    }

    public <T> List<ApiAnswer<T>> listAnswers(ApiRoute<T> route) {
        List<ApiAnswer<T>> items = new ArrayList<>();
        forEach(route, items::add);
        return items;
    }

    /** Holds one page at a time. */
    public <T> void forEach(ApiRoute<T> route, Consumer<ApiAnswer<T>> visitor) {
        Set<String> tokens = new HashSet<>();
        String after = null;
        do {
            RawPage page = send("GET", route.with("after", after), null, Duration.ZERO, RawPage.class)
                    .body();
            if (page.items() == null) {
                throw notBerth(200);
            }
            page.items()
                    .forEach(item ->
                            visitor.accept(new ApiAnswer<>(bind(200, route.answerType(), item.text()), item, true)));
            after = Objects.requireNonNullElse(page.next(), "");
            if (!tokens.add(after)) {
                throw ApiException.foreign(
                        200, address + " answered the same page twice. Check that no proxy drops the query.");
            }
        } while (!after.isEmpty());
    }

    /** {@code body} is one of the API's records, or {@link RawJson}. */
    public <T> ApiAnswer<T> put(ApiRoute<T> route, @Nullable Record body, Duration wait) {
        return change("PUT", route, body, wait);
    }

    public <T> ApiAnswer<T> post(ApiRoute<T> route, Duration wait) {
        return post(route, null, wait);
    }

    public <T> ApiAnswer<T> post(ApiRoute<T> route, @Nullable Record body, Duration wait) {
        return change("POST", route, body, wait);
    }

    /** Once the thing is gone, the answer may have only its name and state. */
    public <T> ApiAnswer<T> delete(ApiRoute<T> route, Duration wait) {
        return change("DELETE", route, null, wait);
    }

    private <T> ApiAnswer<T> change(String method, ApiRoute<T> route, @Nullable Record body, Duration wait) {
        Duration held = wait.compareTo(LONGEST_WAIT) > 0 ? LONGEST_WAIT : wait.isNegative() ? Duration.ZERO : wait;
        return send(method, route.with("wait", Durations.format(held)), body, held, route.answerType());
    }

    private <T> ApiAnswer<T> send(
            String method, ApiRoute<?> route, @Nullable Record body, Duration wait, Class<T> answerType) {
        try {
            HttpURLConnection connection = open(method, route, wait);
            if (method.equals("PUT") || method.equals("POST")) {
                connection.setDoOutput(true);
                connection.setRequestProperty("Content-Type", "application/json");
                try (OutputStream out = connection.getOutputStream()) {
                    out.write((body == null ? "" : ClientJson.compact(body)).getBytes(StandardCharsets.UTF_8));
                }
            }
            int status = connection.getResponseCode();
            try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                return answer(status, in == null ? new byte[0] : in.readNBytes(LARGEST_ANSWER), answerType);
            }
        } catch (SSLException e) {
            throw ApiException.noAnswer(
                    "tls",
                    "No secure connection to " + address + " (" + e.getMessage() + "). Check that the API serves"
                            + " HTTPS under that name, and name its authority with --ca-cert or BERTH_CA_CERT.",
                    e);
        } catch (IOException e) {
            String cause = e instanceof UnknownHostException ? "unknown host" : e.getMessage();
            throw ApiException.noAnswer(
                    "unreachable",
                    "No answer from the API at " + address + " (" + cause + "). Start it with `berth dev` or"
                            + " `berth api`, or give its address with --api or BERTH_API.",
                    e);
        }
    }

    private HttpURLConnection open(String method, ApiRoute<?> route, Duration wait) throws IOException {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create(address + route.in(cluster)).toURL().openConnection();
        if (tls != null && connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(tls);
        }
        connection.setRequestMethod(method);
        // A redirect would carry the token and the secrets to a host that the user did not name.
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) Math.min(CONNECT_TIMEOUT.toMillis(), grace.toMillis()));
        connection.setReadTimeout((int) wait.plus(grace).toMillis());
        connection.setRequestProperty("Accept", "application/json, application/problem+json");
        connection.setRequestProperty("User-Agent", "berth");
        if (token != null) {
            connection.setRequestProperty("Authorization", "Bearer " + token);
        }
        return connection;
    }

    private <T> ApiAnswer<T> answer(int status, byte[] bytes, Class<T> type) {
        RawJson json = bind(status, RawJson.class, bytes);
        if (status >= 200 && status < 300) {
            return new ApiAnswer<>(bind(status, type, bytes), json, status != 202);
        }
        ProblemJson problem = bind(status, ProblemJson.class, bytes);
        throw problem.detail() == null ? notBerth(status) : ApiException.refused(status, problem, json);
    }

    private <T> T bind(int status, Class<T> type, Object json) {
        try {
            return ClientJson.read(type, json);
        } catch (IOException e) {
            throw notBerth(status);
        }
    }

    private ApiException notBerth(int status) {
        return ApiException.foreign(
                status,
                address + " answered HTTP " + status + ", but not as berth's API does. Check --api or BERTH_API,"
                        + " and any proxy in between.");
    }
}
