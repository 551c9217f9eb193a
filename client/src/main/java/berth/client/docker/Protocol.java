package berth.client.docker;

import static berth.model.text.InvalidInputException.quote;

import berth.client.output.Text;
import berth.client.rest.ApiException;
import berth.client.rest.Json;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Docker's volume plugin protocol: its calls and their JSON. */
final class Protocol {
    private static final int LONGEST_ID = 256;
    private static final String GET = "/VolumeDriver.Get";

    /** {@code ifUnheard} takes back what the call did, for an engine that left before the answer. */
    record Reply(int status, JsonNode body, Runnable ifUnheard) {
        Reply(int status, JsonNode body) {
            this(status, body, () -> {});
        }
    }

    private final Catalog catalog;
    private final Mounts mounts;
    private final Duration patience;
    private final Consumer<String> log;

    Protocol(Catalog catalog, Mounts mounts, Duration patience, Consumer<String> log) {
        this.catalog = catalog;
        this.mounts = mounts;
        this.patience = patience;
        this.log = log;
    }

    static JsonNode error(String message) {
        return Json.object().put("Err", Text.printable(message));
    }

    Reply reply(Exchange.Request request, BooleanSupplier abandoned) {
        if (!request.method().equals("POST")) {
            return new Reply(405, error("Docker's volume plugin protocol uses POST alone."));
        }
        try {
            return dispatch(request.path(), parse(request.body()), new Wait(patience, abandoned));
        } catch (RuntimeException e) {
            boolean foreseen =
                    e instanceof PluginException || e instanceof ApiException || e instanceof InvalidInputException;
            String message = foreseen ? String.valueOf(e.getMessage()) : "The plugin has a fault: " + e;
            // Docker asks every plugin about every name, so a Get that fails is no news.
            if (!foreseen || !request.path().equals(GET)) {
                log.accept(request.path() + " failed. " + message);
            }
            // Podman takes any 200 for a success, whatever Err says.
            return new Reply(500, error(message));
        }
    }

    private Reply dispatch(String call, JsonNode request, Wait wait) {
        ObjectNode answer = Json.object();
        switch (call) {
            case "/Plugin.Activate" -> {
                answer.putArray("Implements").add("VolumeDriver");
                return new Reply(200, answer);
            }
            case "/VolumeDriver.Capabilities" -> {
                answer.putObject("Capabilities").put("Scope", "global");
                return new Reply(200, answer);
            }
            case "/VolumeDriver.Create" -> catalog.create(name(request), options(request), wait);
            case "/VolumeDriver.Remove" -> catalog.remove(name(request), wait);
            case GET -> answer.set("Volume", entry(name(request)).set("Status", catalog.status(name(request))));
            case "/VolumeDriver.List" -> {
                ArrayNode volumes = answer.putArray("Volumes");
                catalog.names().forEach(name -> volumes.add(entry(name)));
            }
            case "/VolumeDriver.Path" -> answer.put("Mountpoint", path(name(request)));
            case "/VolumeDriver.Unmount" -> mounts.unmount(name(request), id(request));
            case "/VolumeDriver.Mount" -> {
                answer.put("Mountpoint", mounts.mount(name(request), id(request), wait));
                return new Reply(200, answer.put("Err", ""), () -> mounts.unmount(name(request), id(request)));
            }
            default -> {
                return new Reply(404, error(quote(call) + " is not a call of Docker's volume plugin protocol."));
            }
        }
        return new Reply(200, answer.put("Err", ""));
    }

    private String path(String volume) {
        return mounts.path(volume).orElseGet(() -> {
            catalog.status(volume);
            return "";
        });
    }

    private ObjectNode entry(String volume) {
        ObjectNode entry = Json.object().put("Name", volume);
        mounts.path(volume).ifPresent(path -> entry.put("Mountpoint", path));
        return entry;
    }

    private static JsonNode parse(byte[] body) {
        try {
            return Json.read(body);
        } catch (IOException e) {
            throw new PluginException("The request's body is not JSON.");
        }
    }

    private static String name(JsonNode request) {
        if (!request.path("Name").isTextual()) {
            throw new PluginException("The request has no Name. Send one like {\"Name\": \"db\"}.");
        }
        return Names.require(request.path("Name").asText(), "Volume");
    }

    private static String id(JsonNode request) {
        String id = request.path("ID").asText("");
        if (id.length() > LONGEST_ID) {
            throw new PluginException("The request's ID has over " + LONGEST_ID + " characters.");
        }
        return id;
    }

    private static Map<String, String> options(JsonNode request) {
        JsonNode given = request.path("Opts");
        if (request.hasNonNull("Opts")
                && !(given.isObject() && given.valueStream().allMatch(JsonNode::isValueNode))) {
            throw new PluginException("Opts must be an object of strings.");
        }
        Map<String, String> options = new TreeMap<>();
        given.properties()
                .forEach(
                        option -> options.put(option.getKey(), option.getValue().asText("")));
        return options;
    }
}
