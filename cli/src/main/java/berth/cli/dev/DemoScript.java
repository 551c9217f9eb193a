package berth.cli.dev;

import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.io.StartupException;
import berth.model.rest.common.ProgressJson;
import berth.model.rest.volume.AttachmentBody;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.rest.volume.VolumeJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;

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
        VolumeJson volume =
                finished(api.put(ApiRoute.volume(VOLUME), new VolumeBodyBuilder().build(DevStack.PLUGIN), WAIT));
        steps.done("Created volume " + VOLUME + ", which the driver calls " + volume.externalId() + ".");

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
        finished(api.delete(ApiRoute.volume(VOLUME).withFlag("destroy", true), WAIT));
        steps.done("Destroyed the volume.");
        return volume.traceUrl();
    }

    private Path attach(String node) {
        String path = Objects.requireNonNull(finished(requestAttach(node)).path());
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

    private ApiAnswer<AttachmentJson> requestAttach(String node) {
        return api.put(
                ApiRoute.attachment(VOLUME, "on-" + node),
                new AttachmentBody(node, null, null, null, null, null, null),
                WAIT);
    }

    private void detach(String node) {
        finished(api.delete(ApiRoute.attachment(VOLUME, "on-" + node), WAIT));
        steps.done("Detached it from " + node + ".");
    }

    /** No mount may outlive the demo. A failure or a Ctrl-C can leave one, and so can the user under {@code --keep}. */
    void detachWhatIsLeft() {
        for (VolumeJson volume : api.list(ApiRoute.volumes())) {
            detachAllOf(volume.id());
        }
        detachAllOf(VOLUME); // Lists lag, and may not have it yet.
    }

    private void detachAllOf(String id) {
        api.find(ApiRoute.volume(id))
                .ifPresent(volume -> volume.attachments()
                        .forEach(attachment -> api.delete(ApiRoute.attachment(id, attachment.name()), CLEAN_UP_WAIT)));
    }

    private static <T extends ProgressJson> T finished(ApiAnswer<T> answer) {
        if (!answer.finished()) {
            throw new StartupException("The demo is stuck: " + answer.body().reason());
        }
        return answer.body();
    }
}
