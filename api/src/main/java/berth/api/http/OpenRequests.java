package berth.api.http;

import berth.api.json.Problem;
import berth.api.json.ProblemException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Counts the unanswered requests of one kind, and refuses those past the limit. */
final class OpenRequests {
    private final String kind;
    private final int limit;
    private int open;
    private boolean closed;

    OpenRequests(String kind, int limit, MeterRegistry metrics) {
        this.kind = kind;
        this.limit = limit;
        Gauge.builder("berth.http.open.requests", this::count)
                .description("Requests not answered yet")
                .tag("kind", kind)
                .register(metrics);
    }

    synchronized void enter() {
        if (closed) {
            throw new ProblemException(Problem.stopping());
        }
        if (open >= limit) {
            throw new ProblemException(
                    429, "too-many", "The API already has " + limit + " " + kind + "s open. Try again in a moment.");
        }
        open++;
    }

    synchronized void leave() {
        if (--open == 0) {
            notifyAll();
        }
    }

    synchronized void close() {
        closed = true;
    }

    synchronized void awaitNone(Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (open > 0 && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    private synchronized int count() {
        return open;
    }
}
