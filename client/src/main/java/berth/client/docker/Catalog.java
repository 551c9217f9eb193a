package berth.client.docker;

import berth.client.rest.Answer;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.Json;
import berth.client.rest.Route;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Create, Get, List and Remove. The engine's volumes are the cluster's, under the same names. */
final class Catalog {
    // Docker gives a Remove one minute.
    private static final Duration REMOVE_WAIT = Duration.ofSeconds(25);
    private static final Duration LIST_LAG = Duration.ofSeconds(10);

    private final ApiClient api;
    private final KnownVolumes known;
    private final Detacher detacher;
    private final @Nullable String defaultPlugin;
    private final Consumer<String> log;
    private final Map<String, Long> changedAtNanos = new ConcurrentHashMap<>();

    Catalog(
            ApiClient api,
            KnownVolumes known,
            Detacher detacher,
            @Nullable String defaultPlugin,
            Consumer<String> log) {
        this.api = api;
        this.known = known;
        this.detacher = detacher;
        this.defaultPlugin = defaultPlugin;
        this.log = log;
    }

    /** Never changes a volume that exists, so that no Create can make older data destroyable. */
    void create(String name, Map<String, String> given, Wait wait) {
        CreateOptions options = new CreateOptions(given);
        Optional<JsonNode> existing = api.find(Route.volume(name));
        while (existing.filter(Catalog::isDeleting).isPresent()) {
            wait.pause("An earlier volume " + name + " is still being deleted. " + reason(existing.get()));
            existing = api.find(Route.volume(name));
        }
        if (existing.isEmpty()) {
            make(name, options.body(), wait);
        } else {
            options.unmetBy(existing.get()).ifPresent(option -> {
                throw new PluginException("Volume " + name + " exists already, and differs in option " + option
                        + ". Leave the option out to use it as it is, or choose another name.");
            });
        }
        known.add(name);
    }

    /** What {@code docker volume inspect} shows. Throws if there is no such volume. */
    JsonNode status(String name) {
        Optional<JsonNode> volume;
        try {
            volume = find(name);
        } catch (ApiException e) {
            if (!known.contains(name)) {
                throw e;
            }
            // Docker takes any error for "no such volume", and would run the container on a new local one.
            return Json.object().put("state", "unknown").put("reason", e.getMessage());
        }
        if (volume.isEmpty()) {
            known.remove(name);
            throw new PluginException("no such volume: " + name + ", in cluster " + api.cluster() + ".");
        }
        known.add(name);
        return statusOf(volume.get());
    }

    SortedSet<String> names() {
        SortedSet<String> names = new TreeSet<>();
        api.list(Route.of("volumes")).stream()
                .filter(volume -> !isDeleting(volume))
                .forEach(volume -> names.add(volume.path("id").asText()));
        // The API's lists lag, and Podman's `volume reload` drops whatever a List lacks.
        forgetOldChanges();
        for (String name : changedAtNanos.keySet()) {
            names.remove(name);
            find(name).ifPresent(volume -> names.add(name));
        }
        return names;
    }

    void remove(String name, Wait wait) {
        Optional<JsonNode> volume = find(name);
        if (volume.isPresent() && detacher.detachForsaken(volume.get())) {
            volume = find(name);
        }
        while (volume.filter(Catalog::isAboutToBeFree).isPresent() && !wait.hasLasted(REMOVE_WAIT)) {
            wait.pause("Volume " + name + " is still detaching.");
            volume = find(name);
        }
        volume.ifPresent(found -> delete(name, found));
        known.remove(name);
    }

    private void make(String name, ObjectNode body, Wait wait) {
        if (!body.has("plugin")) {
            if (defaultPlugin == null) {
                throw new PluginException("Volume " + name + " needs a CSI plugin. Name one with -o plugin=NAME, or"
                        + " start berth docker-plugin with --default-plugin. `berth plugin list` shows them.");
            }
            body.put("plugin", defaultPlugin);
        }
        Answer answer = api.put(Route.volume(name), body, wait.limit());
        noteChange(name);
        if (!answer.finished()) {
            throw new PluginException(
                    "Volume " + name + " is still being created, and the work goes on. " + reason(answer.body()));
        }
        log.accept("Created volume " + name + ".");
    }

    private void delete(String name, JsonNode volume) {
        boolean destroy = CreateOptions.destroysOnRemove(volume);
        // Never repeated: by then the name could be another volume's.
        Answer answer = api.delete(Route.volume(name).withFlag("destroy", destroy), REMOVE_WAIT);
        noteChange(name);
        if (!answer.finished()) {
            log.accept("Volume " + name + " is still being removed, and the work goes on. " + reason(answer.body()));
        } else if (destroy) {
            log.accept("Removed volume " + name + ", and destroyed its data.");
        } else {
            log.accept("Removed volume " + name + ", and kept its data. To use it again, create it with -o plugin="
                    + volume.path("plugin").asText() + " -o external-id="
                    + volume.path("externalId").asText());
        }
    }

    private Optional<JsonNode> find(String name) {
        return api.find(Route.volume(name)).filter(volume -> !isDeleting(volume));
    }

    private void noteChange(String name) {
        forgetOldChanges();
        changedAtNanos.put(name, System.nanoTime());
    }

    private void forgetOldChanges() {
        changedAtNanos.values().removeIf(at -> System.nanoTime() - at > LIST_LAG.toNanos());
    }

    private static JsonNode statusOf(JsonNode volume) {
        ObjectNode status = Json.object().put("reclaim", CreateOptions.destroysOnRemove(volume) ? "delete" : "retain");
        for (String field : new String[] {"state", "reason", "plugin", "externalId", "capacityBytes", "traceUrl"}) {
            if (volume.hasNonNull(field)) {
                status.set(field, volume.get(field));
            }
        }
        ArrayNode attachments = status.putArray("attachments");
        volume.path("attachments")
                .forEach(each -> attachments
                        .addObject()
                        .put("name", each.path("name").asText())
                        .put("node", each.path("node").asText())
                        .put("state", each.path("state").asText()));
        return status;
    }

    private static boolean isAboutToBeFree(JsonNode volume) {
        JsonNode attachments = volume.path("attachments");
        return !attachments.isEmpty()
                && attachments
                        .valueStream()
                        .allMatch(each -> each.path("state").asText().equals("detaching"));
    }

    private static boolean isDeleting(JsonNode volume) {
        return volume.path("state").asText().equals("deleting");
    }

    private static String reason(JsonNode state) {
        return state.path("reason").asText("");
    }
}
