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

/** Asks the API for an attachment, and waits for its path. */
final class MountAttacher {
    // A request cannot be interrupted, so this is how long the engine's hanging up can go unnoticed.
    private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
    // Short enough for the reason to reach Podman, which gives a call 5 s.
    private static final Duration RETRY_FOR = Duration.ofSeconds(3);
    // The API can take 10 s to answer 503, so this allows one more try.
    private static final Duration RETRY_BUSY_FOR = Duration.ofSeconds(12);

    private final ApiClient api;
    private final MountDetacher detacher;
    private final String node;
    private final AttachmentBody request;

    MountAttacher(ApiClient api, MountDetacher detacher, String node, String owner) {
        this.api = api;
        this.detacher = detacher;
        this.node = node;
        this.request = new AttachmentBody(node, null, owner, null, null, null, "mount");
    }

    String attach(SharedAttachment shared, CallDeadline deadline) {
        return awaitPath(shared, requestAttach(shared, deadline), deadline);
    }

    /** The path of an attachment that has holders, or empty if somebody else has detached it. */
    Optional<String> confirm(SharedAttachment shared, CallDeadline deadline) {
        Optional<AttachmentJson> attachment;
        try {
            attachment = api.withTimeout(RETRY_FOR).find(route(shared));
        } catch (ApiException e) {
            if (e.isTransient() && Files.exists(Path.of(shared.path()))) {
                // The volume is mounted here already, so one more container can share it without the API.
                return Optional.of(shared.path());
            }
            throw e;
        }
        return attachment.filter(MountAttacher::isLive).map(found -> awaitPath(shared, found, deadline));
    }

    private AttachmentJson requestAttach(SharedAttachment shared, CallDeadline deadline) {
        boolean orphansDetached = false;
        while (true) {
            try {
                return api.put(route(shared), request, FIRST_WAIT).body();
            } catch (ApiException e) {
                if (e.is(ProblemCode.VOLUME_IN_USE) && !orphansDetached) {
                    // The holder may be this host's own attachment, from before a reboot or with its detach pending.
                    detacher.detachOrphans(api.get(ApiRoute.volume(shared.volume())));
                    orphansDetached = true;
                } else if (e.is(ProblemCode.VOLUME_IN_USE)) {
                    throw explainConflict(shared.volume(), e);
                } else if (e.isTransient() && !deadline.hasLasted(e.status() == 0 ? RETRY_FOR : RETRY_BUSY_FOR)) {
                    deadline.pause(e.getMessage());
                } else {
                    throw e;
                }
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
