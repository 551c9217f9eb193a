package berth.client.run;

import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.OwnerBody;
import berth.model.rest.cluster.OwnerJson;
import berth.model.rest.volume.AttachmentJson;
import berth.model.text.Durations;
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
 * SIGTERM at 2 s, SIGKILL at 7 s and, should this process be frozen, the watchdog's SIGKILL at 8 s. A command that
 * needs longer to stop gets the time by a longer lease at the server, so that the order stays the same.
 */
final class OwnerLease implements VolumeHold {
    private static final Duration GIVE_UP_AFTER = Duration.ofSeconds(2);
    private static final Duration WATCHDOG_AFTER = Duration.ofSeconds(8);
    private static final Duration RETRY = Duration.ofMillis(500);
    private static final Duration CHECK = Duration.ofSeconds(2);
    private static final Duration FIRST_TIMEOUT = Duration.ofSeconds(15);
    private static final int RENEWALS_PER_TERM = 4;

    private final ApiClient api;
    private final String owner;
    private final LostRecords lostRecords;
    private final Duration term;
    private final Duration termAtServer;
    private final List<String> volumes = new CopyOnWriteArrayList<>();
    // Two, so that a check which hangs holds up no renewal.
    private final ScheduledExecutorService renewals = Executors.newSingleThreadScheduledExecutor();
    private final ScheduledExecutorService checks = Executors.newSingleThreadScheduledExecutor();
    private volatile long renewedAtNanos;
    private volatile String lastError = "";
    private volatile @Nullable String loss;
    private volatile boolean lapsed;

    /** Starts the lease, or throws {@link ApiException}. The owner's attachments must bear its name. */
    OwnerLease(ApiClient client, String owner, String node, Duration term, StopPolicy stop) {
        // A connection that died silently must leave time for another try.
        this.api = client.withTimeout(term.dividedBy(2));
        this.owner = owner;
        lostRecords = new LostRecords(api, node);
        this.term = term;
        this.termAtServer = term.plus(stop.beyondDefault());
        renewedAtNanos = System.nanoTime();
        renew(client.withTimeout(FIRST_TIMEOUT));
        repeat(renewals, this::renewWhenDue, RETRY);
        repeat(checks, this::checkAttachments, CHECK);
    }

    @Override
    public void watch(String volume, String path) {
        lostRecords.watch(volume, path);
        volumes.add(volume);
    }

    @Override
    public Optional<String> loss() {
        if (age().compareTo(term.plus(GIVE_UP_AFTER)) > 0 && loss == null) {
            lapsed = true;
            loss = ("The lease of " + Durations.format(term) + " ran out. " + lastError).strip();
        }
        return Optional.ofNullable(loss);
    }

    @Override
    public boolean hasLapsed() {
        return loss().isPresent() && lapsed;
    }

    @Override
    public Duration timeLeft() {
        return termAtServer.plus(WATCHDOG_AFTER).minus(age());
    }

    /** Waits a moment for a renewal in flight, which would bring a released owner back. */
    @Override
    public void close() {
        checks.shutdownNow();
        renewals.shutdownNow();
        try {
            renewals.awaitTermination(CHECK.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void renewWhenDue() {
        try {
            TimeUnit.NANOSECONDS.sleep(
                    term.dividedBy(RENEWALS_PER_TERM).minus(age()).toNanos());
            if (loss().isEmpty()) {
                renew(api);
                lastError = "";
            }
        } catch (ApiException e) {
            lastError = e.getMessage();
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void renew(ApiClient client) {
        List<String> expected = List.copyOf(volumes);
        long sentAt = System.nanoTime();
        OwnerJson answer = client.put(
                        ApiRoute.owner(owner), new OwnerBody(Durations.format(termAtServer)), Duration.ZERO)
                .body();
        // A PUT for an owner that was released starts a new one, so only missing attachments show the release.
        List<String> held =
                answer.attachments().stream().map(OwnerJson.Claim::volume).toList();
        if (!OwnerJson.ACTIVE.equals(answer.state())) {
            lose("The lease is lost: owner " + owner + " was released.");
        }
        for (String volume : expected) {
            if (held.contains(volume)) {
                lostRecords.found(volume);
            } else if (!lostRecords.mayExplain(volume)) {
                loseVolume(volume);
            }
        }
        if (loss == null) {
            renewedAtNanos = sentAt;
        }
    }

    /** A detach cannot finish while the command has files open, and until it does the owner still lists the volume. */
    private void checkAttachments() {
        for (String volume : volumes) {
            try {
                String state = api.find(ApiRoute.attachment(volume, owner))
                        .map(AttachmentJson::state)
                        .orElseGet(() ->
                                lostRecords.mayExplain(volume) ? AttachmentJson.ATTACHED : AttachmentJson.DETACHED);
                if (List.of(AttachmentJson.DETACHING, AttachmentJson.DETACHED, AttachmentJson.FAILED)
                        .contains(state)) {
                    loseVolume(volume);
                }
            } catch (ApiException e) {
                // If the API stays away, the renewals fail too and the lease runs out.
                return;
            }
        }
    }

    private void loseVolume(String volume) {
        lose("The lease on volume " + volume + " is lost: it was detached by a request, a release, a drain or a fence."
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

    private static void repeat(ScheduledExecutorService thread, Runnable work, Duration pause) {
        var unused = thread.scheduleWithFixedDelay(work, pause.toMillis(), pause.toMillis(), TimeUnit.MILLISECONDS);
    }
}
