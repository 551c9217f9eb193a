package berth.client.run;

import berth.client.output.CellFormat;
import berth.client.output.ProgressDisplay;
import berth.client.output.TerminalText;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.problem.ProblemCode;
import berth.model.rest.cluster.OwnerJson;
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
import java.util.function.Supplier;

/** One owner's attachments, until its release. The lease is taken first, so that every attachment has one. */
final class LeasedVolumes implements AutoCloseable {
    // A request cannot be interrupted, so this is how long a signal can go unnoticed.
    private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
    private static final Duration POLL = Duration.ofMillis(400);
    private static final Duration RELEASE_WAIT = Duration.ofSeconds(30);
    private static final Duration RELEASE_RETRIES = Duration.ofSeconds(3);

    record Request(List<VolumeArgument> volumes, String node, Duration lease, boolean queue) {}

    private final ApiClient api;
    private final Request request;
    private final PrintWriter err;
    private final String owner = "run-" + ProcessHandle.current().pid() + "-"
            + UUID.randomUUID().toString().substring(24);
    private final OwnerLease lease;

    LeasedVolumes(ApiClient api, Request request, PrintWriter err) {
        this.api = api;
        this.request = request;
        this.err = err;
        this.lease = new OwnerLease(api, owner, request.lease());
    }

    String owner() {
        return owner;
    }

    OwnerLease lease() {
        return lease;
    }

    /** Returns each volume's variable and path. {@code stillWanted} runs at each pause, and throws to give up. */
    Map<String, String> attach(Runnable stillWanted) {
        Runnable check = () -> {
            stillWanted.run();
            lease.loss().ifPresent(why -> {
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
            paths.put(argument.variable(), attach(argument, check));
            lease.watch(argument.volume());
        }
        check.run();
        return paths;
    }

    /** Never fails. If the release does not reach the API, the volumes are detached when the lease runs out. */
    @Override
    public void close() {
        lease.close();
        long giveUpAt = System.nanoTime() + RELEASE_RETRIES.toNanos();
        while (true) {
            try {
                ApiAnswer<OwnerJson> answer = api.withTimeout(request.lease())
                        .delete(ApiRoute.owner(owner), lease.hasLapsed() ? Duration.ZERO : RELEASE_WAIT);
                if (!answer.finished()) {
                    note("The detach goes on. " + CellFormat.text(answer.body().reason()));
                }
                return;
            } catch (ApiException e) {
                if (!e.isTransient() || System.nanoTime() - giveUpAt > 0) {
                    note("The detach is left to the end of the lease. " + e.getMessage());
                    return;
                }
                LockSupport.parkNanos(POLL.toNanos());
            }
        }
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
                throw new RunFailure(e.getMessage().replace("set \"queue\": true", "add --queue"));
            }
            throw e;
        }
    }

    /** Repeats a call through an outage, which lasts at the most until the lease is lost. */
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
