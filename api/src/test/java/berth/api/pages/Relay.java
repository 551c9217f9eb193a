package berth.api.pages;

import berth.api.testing.TestServers;
import com.google.common.collect.Maps;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;

/** Stands between the browser and the API, under a path as a proxy would, and can leave requests unanswered. */
final class Relay implements AutoCloseable {
    private static final String PREFIX = "/berth";

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server = HttpServer.create(TestServers.ANY_PORT, 0);
    private final URI api;

    /** The paths that get no answer, ever. */
    volatile Predicate<String> hangs = path -> false;

    Relay(URI api) throws IOException {
        this.api = api;
        server.setExecutor(threads);
        server.createContext(PREFIX, this::forward);
        server.start();
    }

    String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + PREFIX + "/";
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void forward(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().toString().substring(PREFIX.length());
        if (hangs.test(path)) {
            return;
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(api.resolve(path));
        Optional.ofNullable(exchange.getRequestHeaders().getFirst("Authorization"))
                .ifPresent(token -> request.header("Authorization", token));
        HttpResponse<byte[]> answer = client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                .join();
        exchange.getResponseHeaders()
                .putAll(Maps.filterKeys(
                        answer.headers().map(), name -> name.matches("(?i)content-(type|security-policy)")));
        exchange.sendResponseHeaders(answer.statusCode(), answer.body().length);
        try (exchange) {
            exchange.getResponseBody().write(answer.body());
        }
    }
}
