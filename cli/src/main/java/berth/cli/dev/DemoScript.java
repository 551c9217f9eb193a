package berth.cli.dev;

import berth.client.rest.Answer;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.Json;
import berth.client.rest.Route;
import berth.io.StartupException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The demo's steps, all through the REST API. */
final class DemoScript {
    private static final String VOLUME = "demo";
    private static final String FILE = "hello.txt";
    private static final Duration WAIT = Duration.ofSeconds(60);
    private static final Duration CLEAN_UP_WAIT = Duration.ofSeconds(10);

    private final ApiClient api;
    private final StepPrinter steps;

    DemoScript(ApiClient api, StepPrinter steps) {
        this.api = api;
        this.steps = steps;
    }

    /** Returns the URL of the volume's trace. */
    String run() {
        try {
            return moveVolume(DevStack.NODES.get(0), DevStack.NODES.get(1));
        } catch (ApiException | IOException e) {
            throw new StartupException("The demo failed: " + e.getMessage(), e);
        }
    }

    private String moveVolume(String first, String second) throws IOException {
        JsonNode volume = finished(api.put(Route.volume(VOLUME), Json.object().put("plugin", DevStack.PLUGIN), WAIT));
        steps.done("Created volume " + VOLUME + ", which the driver calls "
                + volume.path("externalId").asText() + ".");

        String written = "written on " + first + " at " + Instant.now().truncatedTo(ChronoUnit.SECONDS);
        Files.writeString(attach(first).resolve(FILE), written);
        steps.done("Wrote " + FILE + ": \"" + written + "\"");

        expectRefusal(second);
        detach(first);

        String read = Files.readString(attach(second).resolve(FILE));
        if (!read.equals(written)) {
            throw new StartupException("The demo failed: " + second + " read \"" + read + "\".");
        }
        steps.done("Read " + FILE + " on " + second + ": \"" + read + "\"");

        detach(second);
        finished(api.delete(Route.volume(VOLUME).withFlag("destroy", true), WAIT));
        steps.done("Destroyed the volume.");
        return volume.path("traceUrl").asText();
    }

    private Path attach(String node) {
        String path = finished(requestAttach(node)).path("path").asText();
        steps.done("Attached it to " + node + " at " + path);
        return Path.of(path);
    }

    private void expectRefusal(String node) {
        try {
            requestAttach(node);
        } catch (ApiException e) {
            if (e.status() != 409) {
                throw e;
            }
            steps.done("Asked for it on " + node + " too, and was refused: it has a writer.");
            return;
        }
        throw new StartupException("The demo failed: " + node + " was accepted as a second writer.");
    }

    private Answer requestAttach(String node) {
        return api.put(Route.attachment(VOLUME, "on-" + node), Json.object().put("node", node), WAIT);
    }

    private void detach(String node) {
        finished(api.delete(Route.attachment(VOLUME, "on-" + node), WAIT));
        steps.done("Detached it from " + node + ".");
    }

    /** No mount may outlive the demo. A failure or a Ctrl-C can leave one, and so can the user under {@code --keep}. */
    void detachWhatIsLeft() {
        for (JsonNode volume : api.list(Route.of("volumes"))) {
            detachAllOf(volume.path("id").asText());
        }
        detachAllOf(VOLUME); // Lists lag, and may not have it yet.
    }

    private void detachAllOf(String id) {
        api.find(Route.volume(id))
                .ifPresent(volume -> volume.path("attachments")
                        .forEach(attachment -> api.delete(
                                Route.attachment(id, attachment.path("name").asText()), CLEAN_UP_WAIT)));
    }

    private static JsonNode finished(Answer answer) {
        if (!answer.finished()) {
            throw new StartupException(
                    "The demo is stuck: " + answer.body().path("reason").asText());
        }
        return answer.body();
    }
}
