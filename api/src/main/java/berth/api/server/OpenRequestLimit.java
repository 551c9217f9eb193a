package berth.api.server;

import berth.api.problem.ProblemException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.Semaphore;

/** Counts the unanswered requests of one kind, and refuses those past the limit. */
final class OpenRequestLimit {
    private final String kind;
    private final int limit;
    private final Semaphore free;

    OpenRequestLimit(String kind, int limit, MeterRegistry metrics) {
        this.kind = kind;
        this.limit = limit;
        free = new Semaphore(limit);
        Gauge.builder("berth.http.open.requests", () -> limit - free.availablePermits())
                .description("Requests not answered yet")
                .tag("kind", kind)
                .register(metrics);
    }

    void enter() {
        if (!free.tryAcquire()) {
            throw new ProblemException(
                    429, "too-many", "The API already has " + limit + " " + kind + "s open. Try again in a moment.");
        }
    }

    void leave() {
        free.release();
    }
}
