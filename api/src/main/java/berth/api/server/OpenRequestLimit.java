package berth.api.server;

import berth.api.problem.ProblemException;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;

/**
 * Counts the unanswered requests of one kind, and refuses those past their share. A group may have as many as are still
 * free, so one alone gets half, and a newcomer always finds room.
 */
final class OpenRequestLimit {
    private final String kind;
    private final int limit;
    private final Multiset<String> open = HashMultiset.create();

    OpenRequestLimit(String kind, int share, MeterRegistry metrics) {
        this.kind = kind;
        this.limit = 2 * share;
        Gauge.builder("berth.http.open.requests", this::total)
                .description("Requests not answered yet")
                .tag("kind", kind)
                .register(metrics);
    }

    synchronized void enter(String group) {
        if (open.count(group) >= limit - open.size()) {
            throw new ProblemException(
                    429,
                    "too-many",
                    "The API already has " + open.count(group) + " " + kind
                            + "s like this one open, which is their share. Try again in a moment.");
        }
        open.add(group);
    }

    synchronized void leave(String group) {
        open.remove(group);
    }

    private synchronized int total() {
        return open.size();
    }
}
