package berth.client.docker;

import berth.client.docker.counts.SharedAttachment;
import berth.client.output.CellFormat;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.problem.ProblemCode;
import berth.model.rest.volume.AttachmentBody;
import berth.model.rest.volume.AttachmentJson;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Asks the API for an attachment, and waits for its path. */
final class MountAttacher {
    // A request cannot be interrupted, so this is how long the engine's hanging up can go unnoticed.
    private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
    // Short enough for the answer to reach Podman, which gives a call 5 s.
    private static final Duration CONFIRM_TIMEOUT = Duration.ofSeconds(3);
    // A limit that the API states is seldom lifted by waiting.
    private static final Duration RETRY_PAST_LIMIT_FOR = Duration.ofSeconds(12);

    private final ApiClient api;
    private final MountDetacher detacher;
    private final String node;
    private final AttachmentBody request;
    private final Consumer<String> log;

    MountAttacher(ApiClient api, MountDetacher detacher, String node, String owner, Consumer<String> log) {
        this.log = log;
        this.api = api;
        this.detacher = detacher;
        this.node = node;
        this.request = new AttachmentBody(node, null, owner, null, null, null, "mount");
    }

    String attach(SharedAttachment shared, CallDeadline deadline) {
        return awaitPath(shared, throughOutage(shared, deadline, () -> requestAttach(shared)), deadline);
    }

    /** The path of an attachment that has holders, or empty if somebody else has detached it. */
    Optional<String> confirm(SharedAttachment shared, CallDeadline deadline) {
        return throughOutage(shared, deadline, () -> {
            Optional<AttachmentJson> attachment;
            try {
                attachment = api.withTimeout(CONFIRM_TIMEOUT).find(route(shared));
            } catch (ApiException e) {
                if (e.isTransient() && Files.exists(Path.of(shared.path()))) {
                    // The volume is mounted here already, so one more container can share it without the API.
                    return Optional.of(shared.path());
                }
                throw e;
            }
            return attachment.filter(MountAttacher::isLive).map(found -> awaitPath(shared, found, deadline));
        });
    }

    private AttachmentJson requestAttach(SharedAttachment shared) {
        for (boolean orphansDetached = false; ; orphansDetached = true) {
            try {
                return api.put(route(shared), request, FIRST_WAIT).body();
            } catch (ApiException e) {
                if (!e.is(ProblemCode.VOLUME_IN_USE)) {
                    throw e;
                }
                if (orphansDetached) {
                    throw explainConflict(shared.volume(), e);
                }
                // The holder may be this host's own attachment, from before a reboot or with its detach pending.
                detacher.detachOrphans(api.get(ApiRoute.volume(shared.volume())));
            }
        }
    }

    /** At boot the engine starts its containers before the API is up, and does not try a failed one again. */
    private <T> T throughOutage(SharedAttachment shared, CallDeadline deadline, Supplier<T> call) {
        for (boolean first = true; ; first = false) {
            try {
                return call.get();
            } catch (ApiException e) {
                if (!e.isTransient() || (e.is(ProblemCode.TOO_MANY) && deadline.hasLasted(RETRY_PAST_LIMIT_FOR))) {
                    throw e;
                }
                if (first) {
                    log.accept("A Mount of volume " + shared.volume() + " waits for the API. " + e.getMessage());
                }
                deadline.pause(e.getMessage());
            }
        }
    }

    private String awaitPath(SharedAttachment shared, AttachmentJson first, CallDeadline deadline) {
        String volume = "Volume " + shared.volume();
        AttachmentJson attachment = first;
        String outage = "";
        while (!AttachmentJson.ATTACHED.equals(attachment.state())) {
            String reason = CellFormat.text(attachment.reason());
            if (AttachmentJson.FAILED.equals(attachment.state())) {
                throw new DockerCallException(volume + " could not be attached to node " + node + ". " + reason);
            }
            deadline.pause(
                    (volume + " is not attached yet, and the attach is undone. " + reason + " " + outage).strip());
            try {
                attachment = api.find(route(shared))
                        .orElseThrow(() -> new DockerCallException(volume + " was detached before it was ready. `berth"
                                + " explain " + shared.volume() + "` shows by whom."));
                outage = "";
            } catch (ApiException e) {
                if (!e.isTransient()) {
                    throw e;
                }
                outage = e.getMessage();
            }
        }
        String path = CellFormat.text(attachment.path());
        if (Files.notExists(Path.of(path))) {
            throw new DockerCallException(volume + " was attached at " + path + " on node " + node
                    + ", but this host has no such path. Start berth docker-plugin with this host's --node.");
        }
        return path;
    }

    /** The API's message advises setting {@code queue}, which a Docker user cannot do. This one names the holder. */
    private RuntimeException explainConflict(String volume, ApiException refusal) {
        return api.get(ApiRoute.volume(volume)).attachments().stream()
                .filter(MountAttacher::isLive)
                .findFirst()
                .<RuntimeException>map(holder -> new DockerCallException("Volume " + volume + " is held by attachment "
                        + holder.name() + " on node "
                        + holder.node()
                        + ". Stop what uses it there; `berth explain " + volume + "` shows more."))
                .orElse(refusal);
    }

    private static boolean isLive(AttachmentJson attachment) {
        return AttachmentJson.ATTACHED.equals(attachment.state())
                || AttachmentJson.ATTACHING.equals(attachment.state());
    }

    private static ApiRoute<AttachmentJson> route(SharedAttachment shared) {
        return ApiRoute.attachment(shared.volume(), shared.attachment());
    }
}
