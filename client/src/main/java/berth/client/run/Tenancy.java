package berth.client.run;

import berth.client.output.Progress;
import berth.client.output.Text;
import berth.client.rest.Answer;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.Json;
import berth.client.rest.Route;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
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

/** One owner, from its lease to its release. The lease comes first, so that no attachment is ever without one. */
final class Tenancy implements AutoCloseable {
    // A request cannot be interrupted, so this is how long a signal can go unnoticed.
    private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
    private static final Duration POLL = Duration.ofMillis(400);
    private static final Duration RELEASE_WAIT = Duration.ofSeconds(30);
    private static final Duration RELEASE_RETRIES = Duration.ofSeconds(3);

    record Wish(List<VolumeUse> volumes, String node, Duration lease, boolean queue) {}

    private final ApiClient api;
    private final Wish wish;
    private final PrintWriter err;
    private final String owner = "run-" + ProcessHandle.current().pid() + "-"
            + UUID.randomUUID().toString().substring(24);
    private final Lease lease;

    Tenancy(ApiClient api, Wish wish, PrintWriter err) {
        this.api = api;
        this.wish = wish;
        this.err = err;
        this.lease = new Lease(api, owner, wish.lease());
    }

    String owner() {
        return owner;
    }

    Lease lease() {
        return lease;
    }

    /** Returns each volume's variable and path. {@code stillWanted} is run at each pause, and throws if not. */
    Map<String, String> attach(Runnable stillWanted) {
        Runnable check = () -> {
            stillWanted.run();
            lease.loss().ifPresent(why -> {
                throw new RunFailure(why);
            });
        };
        if (wish.volumes().size() > 1) {
            // So that a mistake in the last name does not wait for the first volume's turn.
            wish.volumes().forEach(use -> insist(check, () -> api.get(Route.volume(use.volume()))));
        }
        Map<String, String> paths = new LinkedHashMap<>();
        for (VolumeUse use : wish.volumes()) {
            paths.put(use.variable(), attach(use, check));
            lease.cover(use.volume());
        }
        check.run();
        return paths;
    }

    /** Never fails: what it cannot detach, the end of the lease will. */
    @Override
    public void close() {
        lease.close();
        long giveUpAt = System.nanoTime() + RELEASE_RETRIES.toNanos();
        while (true) {
            try {
                Answer answer = api.withTimeout(wish.lease())
                        .delete(Route.owner(owner), lease.hasLapsed() ? Duration.ZERO : RELEASE_WAIT);
                if (!answer.finished()) {
                    note("The detach goes on. " + answer.body().path("reason").asText(""));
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

    private String attach(VolumeUse use, Runnable check) {
        String volume = "Volume " + use.volume();
        Route route = Route.attachment(use.volume(), owner);
        JsonNode attachment = insist(check, () -> ask(route, use));
        try (Progress progress = new Progress(err, use.volume())) {
            while (!attachment.path("state").asText().equals("attached")) {
                if (attachment.path("state").asText().equals("failed")) {
                    throw new RunFailure(volume + " could not be attached. "
                            + attachment.path("reason").asText(""));
                }
                progress.show(attachment);
                LockSupport.parkNanos(POLL.toNanos());
                Optional<JsonNode> found = insist(check, () -> api.find(route));
                attachment = found.orElseThrow(() -> new RunFailure(volume + " was detached before it was ready."
                        + " `berth explain " + use.volume() + "` shows by whom."));
            }
        }
        String path = attachment.path("path").asText();
        if (Files.notExists(Path.of(path))) {
            throw new RunFailure(volume + " was attached at " + path + " on node " + wish.node() + ", but this host has"
                    + " no such path. Give --node this host's node.");
        }
        return path;
    }

    private JsonNode ask(Route route, VolumeUse use) {
        ObjectNode body =
                Json.object().put("node", wish.node()).put("owner", owner).put("queue", wish.queue());
        if (use.readOnly()) {
            body.put("readOnly", true);
        }
        try {
            return api.put(route, body, FIRST_WAIT).body();
        } catch (ApiException e) {
            if (e.code().equals("volume-in-use")) {
                throw new RunFailure(e.getMessage().replace("set \"queue\": true", "add --queue"));
            }
            throw e;
        }
    }

    /** Repeats a call through an outage, which lasts at the most until the lease is lost. */
    private static <T> T insist(Runnable check, Supplier<T> call) {
        while (true) {
            check.run();
            try {
                return call.get();
            } catch (ApiException e) {
                if (!e.isTransient() || e.code().equals("too-many")) {
                    throw e;
                }
                LockSupport.parkNanos(POLL.toNanos());
            }
        }
    }

    private void note(String line) {
        err.println("berth: " + Text.printable(line));
        err.flush();
    }
}
