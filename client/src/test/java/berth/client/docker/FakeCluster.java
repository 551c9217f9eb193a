package berth.client.docker;

import static berth.client.CannedApi.json;
import static java.nio.charset.StandardCharsets.UTF_8;

import berth.client.rest.ApiClient;
import berth.client.rest.ApiOptions;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine;

/** The REST API's volumes and attachments, in memory. Each volume takes one attachment, and the volume list lags. */
final class FakeCluster implements AutoCloseable {
    private record Reply(int status, JsonNode body) {}

    volatile boolean away;
    /** The state in which a new attachment stays. */
    volatile String newState = "attached";

    /** Whether it is a cluster that never had a worker, which only a DELETE is told. */
    volatile boolean mistyped;
    /** What each new volume is given. A 0.1.0 server gives none. */
    volatile String uid;

    /** Whether the volume list has caught up. */
    volatile boolean listsVolumes;

    volatile boolean frozen;
    /** Runs when a volume's PUT has arrived. The PUT is a 409 if the volume exists by then. */
    volatile Runnable beforeCreate = () -> {};

    volatile String lastVolumeDelete = "";
    volatile Path mountPath;

    private final Map<String, ObjectNode> volumes = new TreeMap<>();
    private final Map<String, ObjectNode> attachments = new TreeMap<>();
    private final Map<String, JsonNode> otherRoutes = new TreeMap<>();
    private final List<String> destroyed = new ArrayList<>();
    private final HttpServer server;

    FakeCluster(Path mountPath) throws IOException {
        this.mountPath = mountPath;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.createContext("/", this::serve);
        server.start();
    }

    ApiClient client() {
        String address = "http://127.0.0.1:" + server.getAddress().getPort();
        return CommandLine.populateCommand(new ApiOptions(), "--api", address, "--cluster", "default")
                .connect();
    }

    synchronized JsonNode volume(String id) {
        return volumes.get(id);
    }

    synchronized List<String> destroyed() {
        return List.copyOf(destroyed);
    }

    /** Items such as "db on n1". */
    synchronized List<String> attached() {
        return attachments.entrySet().stream()
                .map(each ->
                        each.getKey() + " on " + each.getValue().get("node").asText())
                .toList();
    }

    synchronized ObjectNode attachment(String volume) {
        return attachments.get(volume).deepCopy();
    }

    synchronized void plant(ObjectNode attachment) {
        attachments.put(attachment.get("volume").asText(), attachment);
    }

    /** As another tool, or the plugin of 0.1.0, would make it. */
    synchronized void plantVolume(String id) {
        volumes.put(
                id,
                JsonNodeFactory.instance
                        .objectNode()
                        .put("id", id)
                        .put("plugin", "disk")
                        .put("state", "ready"));
    }

    synchronized void forget(String volume) {
        volumes.remove(volume);
    }

    /** Sets the answer to a GET of a class, a node or a plugin's settings. Single quotes stand for double ones. */
    synchronized void answer(String route, String body) {
        otherRoutes.put(route, json(body.replace('\'', '"')));
    }

    synchronized void detach(String volume) {
        attachments.remove(volume);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String[] path = exchange.getRequestURI()
                    .getPath()
                    .replace("/v1/clusters/default/", "")
                    .split("/");
            Reply reply = reply(
                    exchange.getRequestMethod(),
                    path,
                    String.valueOf(exchange.getRequestURI().getQuery()),
                    json(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            byte[] bytes = String.valueOf(reply.body()).getBytes(UTF_8);
            exchange.getResponseHeaders().add("Connection", "close");
            exchange.sendResponseHeaders(reply.status(), bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    private synchronized Reply reply(String method, String[] path, String query, JsonNode body) {
        if (away) {
            return problem(503, "unavailable", "Temporal is away.");
        }
        if (mistyped && method.equals("DELETE")) {
            return problem(404, "unknown-cluster", "No cluster worker has ever started.");
        }
        if (path[0].isEmpty()) {
            return new Reply(200, JsonNodeFactory.instance.objectNode().put("state", frozen ? "frozen" : "ready"));
        }
        if (path.length > 1 && !path[0].equals("volumes")) {
            JsonNode found = otherRoutes.get(String.join("/", path));
            return found == null ? problem(404, "not-found", "There is no " + path[1] + ".") : new Reply(200, found);
        }
        if (path.length == 1) {
            ObjectNode page = JsonNodeFactory.instance.objectNode();
            page.putArray("items")
                    .addAll(
                            path[0].equals("attachments")
                                    ? attachments.values()
                                    : listsVolumes ? volumes.values() : List.of());
            return new Reply(200, page.deepCopy());
        }
        String id = path[1];
        if (method.equals("PUT") && path.length == 2) {
            beforeCreate.run();
            if (volumes.containsKey(id)) {
                return problem(409, "conflict", "It differs.");
            }
            volumes.put(id, ((ObjectNode) body).put("id", id).put("uid", uid).put("state", "ready"));
        }
        if (!volumes.containsKey(id)) {
            return problem(404, "unknown-volume", "There is no volume " + id + ".");
        }
        return path.length == 2 ? volume(method, id, query) : attachment(method, id, path[3], body);
    }

    private Reply volume(String method, String id, String query) {
        ObjectNode shown = volumes.get(id).deepCopy();
        if (attachments.containsKey(id)) {
            shown.putArray("attachments").add(attachment(id));
            return method.equals("DELETE") ? problem(409, "volume-in-use", "It is in use.") : new Reply(200, shown);
        }
        if (method.equals("DELETE")) {
            lastVolumeDelete = query;
            volumes.remove(id);
            if (query.contains("destroy=true")) {
                destroyed.add(id);
            }
        }
        return new Reply(200, shown);
    }

    private Reply attachment(String method, String id, String name, JsonNode body) {
        if (method.equals("PUT") && !attachments.containsKey(id)) {
            plant(((ObjectNode) body)
                    .put("volume", id)
                    .put("name", name)
                    .put("state", newState)
                    .put("reason", "The disk is slow.")
                    .put("path", mountPath.toString()));
        }
        boolean exists = attachments.containsKey(id)
                && attachments.get(id).get("name").asText().equals(name);
        if (method.equals("DELETE")) {
            return new Reply(200, exists ? attachments.remove(id) : JsonNodeFactory.instance.objectNode());
        }
        if (exists) {
            return new Reply(method.equals("PUT") && !newState.equals("attached") ? 202 : 200, attachment(id));
        }
        return method.equals("PUT")
                ? problem(409, "volume-in-use", "It is in use.")
                : problem(404, "unknown-attachment", "There is no such attachment.");
    }

    private static Reply problem(int status, String code, String detail) {
        return new Reply(
                status, JsonNodeFactory.instance.objectNode().put("code", code).put("detail", detail));
    }
}
