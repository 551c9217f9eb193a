package berth.temporal;

import berth.workflows.progress.Observation;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An entity as Temporal has it, read without a worker.
 *
 * @param terminatedAt set if someone ended its workflow, which then still has its state
 */
public record StoredEntity<T>(
        String workflowId,
        String runId,
        T state,
        boolean running,
        @Nullable Instant terminatedAt,
        Observation seen) {
    public boolean terminated() {
        return terminatedAt != null;
    }

    public <U> StoredEntity<U> map(Function<T, U> change) {
        return new StoredEntity<>(workflowId, runId, change.apply(state), running, terminatedAt, seen);
    }

    /** Neither deleted nor ended by itself. */
    public boolean living() {
        return running || terminated();
    }
}
