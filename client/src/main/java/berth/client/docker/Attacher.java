package berth.client.docker;

import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.Json;
import berth.client.rest.Route;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Asks the API for a claim's attachment, and waits for its path. */
final class Attacher {
    // A request cannot be interrupted, so this is how long the engine's hanging up can go unnoticed.
    private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
    // Short enough for the reason to reach Podman, which gives a call 5 s.
    private static final Duration RETRY_FOR = Duration.ofSeconds(3);
    // A 503 itself takes up to 10 s.
    private static final Duration RETRY_BUSY_FOR = Duration.ofSeconds(12);

    private final ApiClient api;
    private final Detacher detacher;
    private final String node;
    private final JsonNode request;

    Attacher(ApiClient api, Detacher detacher, String node, String owner) {
        this.api = api;
        this.detacher = detacher;
        this.node = node;
        this.request = Json.object().put("node", node).put("owner", owner).put("accessType", "mount");
    }

    String attach(Claim claim, Wait wait) {
        return awaitPath(claim, ask(claim, wait), wait);
    }

    /** The path of a claim that has holders, or empty if somebody has detached it from under them. */
    Optional<String> confirm(Claim claim, Wait wait) {
        Optional<JsonNode> attachment;
        try {
            attachment = api.withTimeout(RETRY_FOR).find(route(claim));
        } catch (ApiException e) {
            if (e.isTransient() && Files.exists(Path.of(claim.path()))) {
                // One more container beside those that have it changes nothing for the cluster.
                return Optional.of(claim.path());
            }
            throw e;
        }
        return attachment
                .filter(found -> state(found).equals("attached") || state(found).equals("attaching"))
                .map(found -> awaitPath(claim, found, wait));
    }

    private JsonNode ask(Claim claim, Wait wait) {
        boolean madeWay = false;
        while (true) {
            try {
                return api.put(route(claim), request, FIRST_WAIT).body();
            } catch (ApiException e) {
                if (e.code().equals("volume-in-use") && !madeWay) {
                    // The holder may be this host's own, from before a reboot or with its detach still owed.
                    detacher.detachForsaken(api.get(Route.volume(claim.volume())));
                    madeWay = true;
                } else if (e.code().equals("volume-in-use")) {
                    throw held(claim.volume(), e);
                } else if (e.isTransient() && !wait.hasLasted(e.status() == 0 ? RETRY_FOR : RETRY_BUSY_FOR)) {
                    wait.pause(e.getMessage());
                } else {
                    throw e;
                }
            }
        }
    }

    private String awaitPath(Claim claim, JsonNode first, Wait wait) {
        String volume = "Volume " + claim.volume();
        JsonNode attachment = first;
        String outage = "";
        while (!state(attachment).equals("attached")) {
            String reason = attachment.path("reason").asText("");
            if (state(attachment).equals("failed")) {
                throw new PluginException(volume + " could not be attached to node " + node + ". " + reason);
            }
            wait.pause((volume + " is not attached yet, and the attach is undone. " + reason + " " + outage).strip());
            try {
                attachment = api.find(route(claim))
                        .orElseThrow(() -> new PluginException(volume + " was detached before it was ready. `berth"
                                + " explain " + claim.volume() + "` shows by whom."));
                outage = "";
            } catch (ApiException e) {
                if (!e.isTransient()) {
                    throw e;
                }
                outage = e.getMessage();
            }
        }
        String path = attachment.path("path").asText();
        if (Files.notExists(Path.of(path))) {
            throw new PluginException(volume + " was attached at " + path + " on node " + node
                    + ", but this host has no" + " such path. Start berth docker-plugin with this host's --node.");
        }
        return path;
    }

    /** The API's own remedy is a field of its request, which the engine's user cannot set. */
    private RuntimeException held(String volume, ApiException refusal) {
        return api.get(Route.volume(volume))
                .path("attachments")
                .valueStream()
                .filter(each -> state(each).equals("attached") || state(each).equals("attaching"))
                .findFirst()
                .<RuntimeException>map(holder -> new PluginException("Volume " + volume + " is held by attachment "
                        + holder.path("name").asText() + " on node "
                        + holder.path("node").asText()
                        + ". Stop what uses it there; `berth explain " + volume + "` shows more."))
                .orElse(refusal);
    }

    private static Route route(Claim claim) {
        return Route.attachment(claim.volume(), claim.attachment());
    }

    private static String state(JsonNode attachment) {
        return attachment.path("state").asText();
    }
}
