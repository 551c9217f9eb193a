package berth.client.docker;

import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.Route;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Hands the detaches that the ledger owes to the API, which sees them through. */
final class Detacher {
    /**
     * Podman gives a call 5 s. If an Unmount outlasts that, Podman believes the volume still mounted, and starts its
     * next container on the old path without asking.
     */
    private static final Duration BRIEFLY = Duration.ofSeconds(3);

    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration SWEEP = Duration.ofMinutes(1);

    private final ApiClient api;
    private final Ledger ledger;
    private final String node;
    private final Executor threads;
    private final Consumer<String> log;
    private volatile String lastComplaint = "";

    Detacher(ApiClient api, Ledger ledger, String node, Executor threads, Consumer<String> log) {
        this.api = api;
        this.ledger = ledger;
        this.node = node;
        this.threads = threads;
        this.log = log;
    }

    /** Retries what is owed, and looks for forsaken attachments, until the thread is interrupted. */
    void keepUp() {
        long sweepAt = System.nanoTime();
        try {
            while (true) {
                pay(ledger.owed(), Duration.ZERO);
                if (System.nanoTime() - sweepAt >= 0 && attempt("Cannot list this node's attachments.", this::sweep)) {
                    sweepAt = System.nanoTime() + SWEEP.toNanos();
                }
                Thread.sleep(RETRY.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Sends what is owed for one volume. Returns when that is detached, or after a few seconds, and never fails. */
    void payNow(String volume) {
        List<Claim> owed = ledger.owed().stream()
                .filter(claim -> claim.volume().equals(volume))
                .toList();
        CompletableFuture.supplyAsync(() -> pay(owed, BRIEFLY), threads)
                .completeOnTimeout(false, BRIEFLY.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Returns whether the volume had any attachment that this host has forsaken. */
    boolean detachForsaken(JsonNode volume) {
        return detachForsaken(volume.path("attachments").valueStream().toList());
    }

    /** Finds what no ledger shows: attachments of an earlier boot, and a PUT that arrived after its DELETE. */
    private void sweep() {
        detachForsaken(api.list(Route.of("attachments").with("node", node)));
    }

    private boolean detachForsaken(List<JsonNode> attachments) {
        List<JsonNode> forsaken = attachments.stream()
                .filter(each -> each.path("node").asText().equals(node))
                .filter(each -> ledger.hasForsaken(
                        each.path("name").asText(), each.path("owner").asText("")))
                .toList();
        for (JsonNode each : forsaken) {
            if (!each.path("state").asText().equals("detaching")) {
                detach(each.path("volume").asText(), each.path("name").asText(), Duration.ZERO);
            }
        }
        return !forsaken.isEmpty();
    }

    private boolean pay(List<Claim> owed, Duration wait) {
        boolean paid = true;
        for (Claim claim : owed) {
            paid &= attempt(
                    "A detach is owed, and is tried again each second.",
                    () -> detach(claim.volume(), claim.attachment(), wait));
        }
        return paid;
    }

    private void detach(String volume, String attachment, Duration wait) {
        try {
            api.delete(Route.attachment(volume, attachment), wait);
        } catch (ApiException e) {
            if (!e.code().equals("unknown-volume")) {
                throw e;
            }
        }
        if (ledger.settle(attachment)) {
            log.accept("Let go of volume " + volume + " (" + attachment + ").");
        }
    }

    private boolean attempt(String complaint, Runnable work) {
        try {
            work.run();
            lastComplaint = "";
            return true;
        } catch (RuntimeException e) {
            String cause = String.valueOf(e.getMessage());
            if (!cause.equals(lastComplaint)) {
                lastComplaint = cause;
                log.accept(complaint + " " + cause);
            }
            return false;
        }
    }
}
