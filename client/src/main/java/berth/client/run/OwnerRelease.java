package berth.client.run;

import berth.client.output.CellFormat;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.problem.ProblemCode;
import berth.model.rest.cluster.OwnerJson;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Releases a run's owner, and so detaches its volumes. Each method returns whether they will be freed. */
record OwnerRelease(ApiClient api, String owner, Consumer<String> notes) {
    private static final Duration PAUSE = Duration.ofMillis(400);
    private static final Duration RETRY_LEASED = Duration.ofSeconds(3);
    private static final Duration RETRY_LEASELESS = Duration.ofMinutes(10);

    /** Gives up soon, since the lease runs out anyway. */
    boolean ofLeased(Duration wait) {
        try {
            send(wait, RETRY_LEASED, () -> false, outage -> {});
            return true;
        } catch (ApiException e) {
            boolean leaseHelps = !e.is(ProblemCode.UNKNOWN_CLUSTER);
            notes.accept((leaseHelps ? "The detach is left to the end of the lease. " : "The detach failed. ")
                    + e.getMessage());
            return leaseHelps;
        }
    }

    /** Keeps trying through an outage, since nothing else would free the volumes. */
    boolean ofLeaseless(Duration wait, BooleanSupplier interrupted) {
        try {
            send(
                    wait,
                    RETRY_LEASELESS,
                    interrupted,
                    outage -> notes.accept("The detach is tried again for up to 10m. " + outage));
            return true;
        } catch (ApiException e) {
            notes.accept("The volumes stay attached until `berth owner release " + owner + "`. " + e.getMessage());
            return false;
        }
    }

    private void send(Duration wait, Duration retryFor, BooleanSupplier interrupted, Consumer<String> onOutage) {
        long giveUpAt = System.nanoTime() + retryFor.toNanos();
        for (boolean first = true; ; first = false) {
            try {
                ApiAnswer<OwnerJson> answer = api.delete(ApiRoute.owner(owner), wait);
                if (!answer.finished()) {
                    notes.accept("The detach goes on. "
                            + CellFormat.text(answer.body().reason()));
                }
                return;
            } catch (ApiException e) {
                if (!e.isTransient() || System.nanoTime() - giveUpAt > 0 || interrupted.getAsBoolean()) {
                    throw e;
                }
                if (first) {
                    onOutage.accept(e.getMessage());
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }
}
