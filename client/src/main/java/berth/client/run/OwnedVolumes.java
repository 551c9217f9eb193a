package berth.client.run;

import berth.client.output.CellFormat;
import berth.client.output.ProgressDisplay;
import berth.client.output.TerminalText;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.problem.ProblemCode;
import berth.model.rest.volume.AttachmentBody;
import berth.model.rest.volume.AttachmentJson;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One owner's attachments, until its release. A lease is taken first, so that every attachment has one. */
final class OwnedVolumes {
    // A request cannot be interrupted, so this is how long a signal can go unnoticed.
    private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
    private static final Duration POLL = Duration.ofMillis(400);
    private static final Duration RELEASE_WAIT = Duration.ofSeconds(30);

    /** {@code lease} is null under {@code --keep-running}. */
    record Request(
            List<VolumeArgument> volumes,
            String node,
            @Nullable Duration lease,
            boolean queue,
            StopPolicy stop) {}

    private final ApiClient api;
    private final Request request;
    private final PrintWriter err;
    private final String owner;
    private final VolumeHold hold;

    /** Throws {@link ApiException} if the API is away or refuses. Nothing is attached yet. */
    OwnedVolumes(ApiClient api, Request request, PrintWriter err) {
        this.api = api;
        this.request = request;
        this.err = err;
        String stem = "run-" + ProcessHandle.current().pid() + "-"
                + UUID.randomUUID().toString().substring(24);
        Duration lease = request.lease();
        if (lease == null) {
            LeaselessOwners owners = LeaselessOwners.ofThisHost();
            owners.releaseAbandoned(api, request.volumes(), request.node(), this::note);
            owner = owners.name(stem);
            hold = new LeaselessHold(api, owner, request.node(), this::note);
        } else {
            owner = stem;
            hold = new OwnerLease(api, owner, request.node(), lease, request.stop());
        }
    }

    String owner() {
        return owner;
    }

    VolumeHold hold() {
        return hold;
    }

    /** Returns each volume's variable and path. {@code stillWanted} runs at each pause, and throws to give up. */
    Map<String, String> attach(Runnable stillWanted) {
        Runnable check = () -> {
            stillWanted.run();
            hold.loss().ifPresent(why -> {
                throw new RunFailure(why);
            });
        };
        if (request.volumes().size() > 1) {
            // Check every name first, so that a typo is reported before any wait in a queue.
            request.volumes()
                    .forEach(argument ->
                            retryWhileUnavailable(check, () -> api.get(ApiRoute.volume(argument.volume()))));
        }
        Map<String, String> paths = new LinkedHashMap<>();
        for (VolumeArgument argument : request.volumes()) {
            String path = attach(argument, check);
            paths.put(argument.variable(), path);
            hold.watch(argument.volume(), path);
        }
        check.run();
        return paths;
    }

    /** Returns false, having said why, if the volumes will stay attached. */
    boolean release(BooleanSupplier interrupted) {
        hold.close();
        Duration lease = request.lease();
        return lease == null
                ? new OwnerRelease(api, owner, this::note).ofLeaseless(RELEASE_WAIT, interrupted)
                : new OwnerRelease(api.withTimeout(lease), owner, this::note)
                        .ofLeased(hold.hasLapsed() ? Duration.ZERO : RELEASE_WAIT);
    }

    private String attach(VolumeArgument argument, Runnable check) {
        String volume = "Volume " + argument.volume();
        ApiRoute<AttachmentJson> route = ApiRoute.attachment(argument.volume(), owner);
        AttachmentJson attachment = retryWhileUnavailable(check, () -> requestAttach(route, argument));
        try (ProgressDisplay progress = new ProgressDisplay(err, argument.volume())) {
            while (!AttachmentJson.ATTACHED.equals(attachment.state())) {
                if (AttachmentJson.FAILED.equals(attachment.state())) {
                    throw new RunFailure(volume + " could not be attached. " + CellFormat.text(attachment.reason()));
                }
                progress.show(attachment);
                LockSupport.parkNanos(POLL.toNanos());
                Optional<AttachmentJson> found = retryWhileUnavailable(check, () -> api.find(route));
                attachment = found.orElseThrow(() -> new RunFailure(volume + " was detached before it was ready."
                        + " `berth explain " + argument.volume() + "` shows by whom."));
            }
        }
        String path = CellFormat.text(attachment.path());
        if (Files.notExists(Path.of(path))) {
            throw new RunFailure(volume + " was attached at " + path + " on node " + request.node()
                    + ", but this host has" + " no such path. Give --node this host's node.");
        }
        return path;
    }

    private AttachmentJson requestAttach(ApiRoute<AttachmentJson> route, VolumeArgument argument) {
        AttachmentBody body = new AttachmentBody(
                request.node(), argument.readOnly() ? true : null, owner, request.queue(), null, null, null);
        try {
            return api.put(route, body, FIRST_WAIT).body();
        } catch (ApiException e) {
            if (e.is(ProblemCode.VOLUME_IN_USE)) {
                throw new RunFailure(e.getMessage());
            }
            throw e;
        }
    }

    /** Repeats a call through an outage, which lasts at the most until the lease is lost or {@code --wait} ends. */
    private static <T> T retryWhileUnavailable(Runnable check, Supplier<T> call) {
        while (true) {
            check.run();
            try {
                return call.get();
            } catch (ApiException e) {
                if (!e.isTransient() || e.is(ProblemCode.TOO_MANY)) {
                    throw e;
                }
                LockSupport.parkNanos(POLL.toNanos());
            }
        }
    }

    private void note(String line) {
        err.println("berth: " + TerminalText.printable(line));
        err.flush();
    }
}
