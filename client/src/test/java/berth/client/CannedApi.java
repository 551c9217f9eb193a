package berth.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import picocli.CommandLine;

/** An HTTP server that gives set answers and notes what it was asked, and a way to run commands against it. */
public final class CannedApi implements AfterEachCallback {
    private static final ObjectMapper LENIENT = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();

    /** {@code line} reads like "PUT /volumes/db?wait=30s", without the default cluster's prefix. */
    record Request(String line, String body, String authorization) {}

    record Reply(int status, String body) {}

    record Outcome(int exit, String out, String err) {}

    final List<Request> requests = new CopyOnWriteArrayList<>();
    /** Standard error of the command that is running, or ran last. */
    volatile StringWriter err = new StringWriter();
    /** Answers a request, given its line, that {@link #on} does not match. */
    volatile Function<String, Reply> otherwise =
            line -> new Reply(404, "{\"code\": \"not-found\", \"detail\": \"No such thing.\"}");

    private final Map<String, Supplier<Reply>> replies = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    CannedApi() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::answer);
        server.setExecutor(threads);
        server.start();
    }

    /** JSON, in which keys need no quotes and strings may have single ones. */
    public static JsonNode json(String text) {
        try {
            return LENIENT.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Outcome runAlone(String... words) {
        return execute(List.of(words), new StringWriter());
    }

    String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** {@code request} matches with its query, or else without. */
    void on(String request, int status, String body) {
        Reply reply = new Reply(status, json(body).toString());
        on(request, () -> reply);
    }

    void on(String request, Supplier<Reply> reply) {
        replies.put(request, reply);
    }

    /** Runs a command line, split at spaces, against this server. */
    Outcome run(String line) {
        List<String> words = new ArrayList<>(List.of(line.split(" ")));
        words.addAll(List.of("--api", address()));
        err = new StringWriter();
        return execute(words, err);
    }

    /** All but the GETs, of which a slow machine sees more while a command shows progress. */
    List<Request> changes() {
        return requests.stream().filter(each -> !each.line().startsWith("GET")).toList();
    }

    void stop() {
        server.stop(0);
        threads.shutdownNow();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        stop();
    }

    private static Outcome execute(List<String> words, StringWriter err) {
        StringWriter out = new StringWriter();
        int exit = new CommandLine(ClientCommands.byName().get(words.get(0)).get())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(words.subList(1, words.size()).toArray(String[]::new));
        return new Outcome(exit, out.toString(), err.toString());
    }

    private void answer(HttpExchange exchange) throws IOException {
        String line = exchange.getRequestMethod() + " "
                + exchange.getRequestURI().toString().replace("/v1/clusters/default", "");
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        requests.add(new Request(line, body, exchange.getRequestHeaders().getFirst("Authorization")));
        Supplier<Reply> unmatched = () -> otherwise.apply(line);
        Reply reply = replies.getOrDefault(line, replies.getOrDefault(line.replaceFirst("\\?.*", ""), unmatched))
                .get();
        byte[] bytes = reply.body().getBytes(UTF_8);
        exchange.getResponseHeaders().add("Location", address() + "/elsewhere");
        exchange.getResponseHeaders().add("Connection", "close");
        exchange.sendResponseHeaders(reply.status(), bytes.length);
        try (exchange) {
            exchange.getResponseBody().write(bytes);
        }
    }
}
