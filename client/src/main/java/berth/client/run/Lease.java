package berth.client.run;

import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.Json;
import berth.client.rest.Route;
import berth.model.text.Durations;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An owner's lease, renewed in the background. Its age counts from when a renewal was sent, on this host's own clock,
 * so it is never less than the server's count. The server lets go 10 s after the lease has run out; before that come
 * SIGTERM at 2 s, SIGKILL at 7 s and, should this process be frozen, the guard's SIGKILL at 8 s.
 */
final class Lease implements AutoCloseable {
    private static final Duration GIVE_UP_AFTER = Duration.ofSeconds(2);
    private static final Duration GUARD_AFTER = Duration.ofSeconds(8);
    private static final Duration RETRY = Duration.ofMillis(500);
    private static final Duration CHECK = Duration.ofSeconds(2);
    private static final Duration FIRST_TIMEOUT = Duration.ofSeconds(15);
    private static final int RENEWALS_PER_TERM = 4;

    private final ApiClient api;
    private final String owner;
    private final Duration term;
    private final List<String> volumes = new CopyOnWriteArrayList<>();
    // Two, so that a check which hangs holds up no renewal.
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);
    private volatile long renewedAtNanos;
    private volatile String lastError = "";
    private volatile @Nullable String loss;
    private volatile boolean lapsed;

    /** Starts the lease, or throws {@link ApiException}. The owner's attachments must bear its name. */
    Lease(ApiClient client, String owner, Duration term) {
        // A connection that died silently must leave time for another try.
        this.api = client.withTimeout(term.dividedBy(2));
        this.owner = owner;
        this.term = term;
        renewedAtNanos = System.nanoTime();
        renew(client.withTimeout(FIRST_TIMEOUT));
        repeat(this::renewIfDue, RETRY);
        repeat(this::checkAttachments, CHECK);
    }

    /** From now on the lease is lost if this volume is. */
    void cover(String volume) {
        volumes.add(volume);
    }

    /** Why the volumes can no longer be counted on. Once there is a reason, there always is. */
    Optional<String> loss() {
        if (age().compareTo(term.plus(GIVE_UP_AFTER)) > 0 && loss == null) {
            lapsed = true;
            loss = ("The lease of " + Durations.format(term) + " ran out. " + lastError).strip();
        }
        return Optional.ofNullable(loss);
    }

    /** Whether it was lost for want of renewals, and not by anybody's decision. */
    boolean hasLapsed() {
        return loss().isPresent() && lapsed;
    }

    /** How long from now the command may live at the most, if no renewal comes. */
    Duration timeLeft() {
        return term.plus(GUARD_AFTER).minus(age());
    }

    /** Waits a moment for a renewal in flight, which would bring a released owner back. */
    @Override
    public void close() {
        threads.shutdownNow();
        try {
            threads.awaitTermination(CHECK.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void renewIfDue() {
        if (loss().isEmpty() && age().compareTo(term.dividedBy(RENEWALS_PER_TERM)) >= 0) {
            try {
                renew(api);
                lastError = "";
            } catch (ApiException e) {
                lastError = e.getMessage();
            }
        }
    }

    private void renew(ApiClient client) {
        List<String> expected = List.copyOf(volumes);
        long sentAt = System.nanoTime();
        JsonNode answer = client.put(
                        Route.owner(owner), Json.object().put("lease", Durations.format(term)), Duration.ZERO)
                .body();
        // A PUT succeeds for an owner that was released too, by starting it afresh.
        List<String> held = answer.path("attachments")
                .valueStream()
                .map(each -> each.path("volume").asText())
                .toList();
        if (!answer.path("state").asText().equals("active")) {
            lose("The lease is lost: owner " + owner + " was released.");
        }
        expected.stream().filter(volume -> !held.contains(volume)).forEach(this::loseVolume);
        if (loss == null) {
            renewedAtNanos = sentAt;
        }
    }

    /** A detach cannot finish while the command has files open, so the owner alone would not show it. */
    private void checkAttachments() {
        for (String volume : volumes) {
            try {
                String state = api.find(Route.attachment(volume, owner))
                        .map(attachment -> attachment.path("state").asText())
                        .orElse("detached");
                if (state.equals("detaching") || state.equals("detached") || state.equals("failed")) {
                    loseVolume(volume);
                }
            } catch (ApiException e) {
                // An API that is away is the renewals' concern.
                return;
            }
        }
    }

    private void loseVolume(String volume) {
        lose("The lease on volume " + volume + " is lost: it was detached by a DELETE, a release, a drain or a fence."
                + " `berth explain " + volume + "` shows which.");
    }

    private void lose(String why) {
        if (loss().isEmpty()) {
            loss = why;
        }
    }

    private Duration age() {
        return Duration.ofNanos(System.nanoTime() - renewedAtNanos);
    }

    private void repeat(Runnable work, Duration pause) {
        var unused = threads.scheduleWithFixedDelay(work, pause.toMillis(), pause.toMillis(), TimeUnit.MILLISECONDS);
    }
}
